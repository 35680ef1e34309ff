/* All that a wrapper needs, in any binding: its way in, its way on to MPI, and the accounts.
 *
 * Every wrapper has a general body, which calls the functions here. One whose speed matters also
 * has a quick body, with everything inlined, for the usual case: see call_quick_slot. */
#ifndef MPITAP_CORE_MPI_ENTRY_WRAPPER_H
#define MPITAP_CORE_MPI_ENTRY_WRAPPER_H

#include "core/mpi/account/collectives.h"
#include "core/mpi/account/completion.h"
#include "core/mpi/account/transfers.h"
#include "core/mpi/entry/entry.h"
#include "core/mpi/entry/lifecycle.h"
#include "core/plugins/descriptions.h"

/* Opens a call that is not nested, and sets `entry->next`. Null if it is to be passed on untouched.
 */
thread *call_enter(entry_point *entry, const twin_table *twins, const void *caller,
                   uintptr_t stack);

/* The same for a local call, which is only counted. */
bool call_enter_local(entry_point *entry, const twin_table *twins, const void *caller,
                      uintptr_t stack);

void call_start_slowly(thread *self);
void call_stop_slowly(thread *self);
void call_close_slowly(thread *self);
void call_close_failed_poll_slowly(thread *self);

/* The call's site, if it is cached, the thread has a quick_epoch, and no longjmp has left its last
 * call to be tidied up. Else null. */
INLINE const site_slot *call_quick_slot(thread *self, const entry_point *entry,
                                        const void *caller) {
  const site_slot *slot = site_slot_of(&self->sites, caller);
  bool quick = likely(self->quick_epoch == PEEK(process_epoch)) && likely(!this_thread.inside);
  return quick && site_slot_holds(slot, entry, caller) ? slot : NULL;
}

INLINE void call_start_quickly(thread *self) { call_start(self, clock_counter_ticks()); }

INLINE void call_stop_quickly(thread *self) {
  call_stop(self, clock_counter_ticks());
  ASSUME(self->recording);
}

INLINE void call_close_quickly(thread *self) { call_close_as(self, true, self->tracing); }

/* An error handler may throw through a wrapper. These close the call on the way out. */
COLD void call_abandon(thread *self, hook_site *quick_hooks);

typedef struct quick_call {
  thread *self;
  hook_site *hooks;
} quick_call;

INLINE void call_leave_quick_scope(const quick_call *call) {
  if (unlikely(this_thread.inside)) call_abandon(call->self, call->hooks);
}

INLINE void call_leave_scope(thread *const *self) {
  if (*self && unlikely(this_thread.inside)) call_abandon(*self, NULL);
}

INLINE void call_leave_local_scope(const bool *counted) {
  if (*counted) call_release();
}

typedef struct local_hooks {
  hook_site *quick;
  bool open;
} local_hooks;

INLINE void call_leave_local_hooks(const local_hooks *hooks) {
  if (hooks->open && hooks->quick) hooks_after_local(hooks->quick, MPI_ERR_UNKNOWN);
  if (hooks->open && !hooks->quick) hooks_after_slowly(MPI_ERR_UNKNOWN);
}

#define LOCAL_HOOKS __attribute__((cleanup(call_leave_local_hooks))) local_hooks
#define QUICK_CALL __attribute__((cleanup(call_leave_quick_scope), unused)) const quick_call
#define OPEN_CALL __attribute__((cleanup(call_leave_scope))) thread *const
#define LOCAL_CALL __attribute__((cleanup(call_leave_local_scope), unused)) const bool

#endif
