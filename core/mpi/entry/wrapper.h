/* All that a wrapper needs, in any binding: its way in, and the steps of its body.
 *
 * The exported routine chooses one of these forms of its body, and jumps to it:
 *
 *   general  calls each step, and works for any call. Every function has one.
 *   full     has the steps inlined. It needs a cached site, the cycle counter, and recording on.
 *   plain    is the same, less all that only a trace, a plugin or a lock needs.
 *   paused   is the plain one for when recording is off.
 *   streak   is either of those without the clock, for a poll in a long run: see polls.h.
 *
 * The last four are the quick bodies, which only the functions marked + in functions.txt have. */
#ifndef MPITAP_CORE_MPI_ENTRY_WRAPPER_H
#define MPITAP_CORE_MPI_ENTRY_WRAPPER_H

#include "core/mpi/account/completion.h"
#include "core/mpi/account/transfers.h"
#include "core/mpi/entry/lifecycle.h"
#include "core/mpi/entry/nesting.h"
#include "core/plugins/descriptions.h"
#include "core/profile/polls.h"

#define WRAPPER EXPORT OPENS_CALLS
#define BODY HIDDEN OPENS_CALLS
#define LOADED __attribute__((unused)) const

typedef struct wrapper_state {
  /* Each is the epoch in which the thread may use those bodies, or 0. */
  uint64_t quick_epoch;
  uint64_t streak_epoch;                   /* and with them, the plain or else the paused ones */
  uint64_t plain_epoch, plain_local_epoch; /* a local call is not traced, and takes no lock */
  site_slot uncached; /* stands for a site that its return address alone does not identify */
} wrapper_state;

THREAD_PART(wrapper_state, wrappers)

/* A body gets these through the thread, since more arguments would turn the jump into a call. */
INLINE void call_hand_over(entry_point *entry, const void *caller, uintptr_t stack) {
  this_thread.stack = stack;
  this_thread.entry = entry;
  this_thread.caller = caller;
}

/* Gives BODY_NONE for a call that is to be passed on untouched. `tracked` is true for a function
 * that keeps tables up to date while recording is off. It is always inlined, so the caller and the
 * stack address are the exported routine's. */
INLINE body_form call_choose_body(entry_point *entry, bool tracked, function_kind kind) {
  if (!tracked && unlikely(PEEK(calls_unwanted)) && likely(PEEK(entry->next))) return BODY_NONE;
  if (unlikely(this_thread.inside)) {
    if (likely(PEEK(entry->caller_in_mpi) == CALLER)) return BODY_NONE;
    call_hand_over(entry, CALLER, STACK_ADDRESS);
    return BODY_GENERAL;
  }
  /* From here on, a timer in a signal handler leaves the thread's caches alone. */
  this_thread.inside = STACK_ADDRESS;
  const void *caller = this_thread.caller = CALLER;
  SIGNAL_FENCE();
  const site_slot *slot = this_thread.slot = site_slot_of(&this_thread.self->sites, caller);
  bool is_cached = site_slot_holds(slot, entry, caller);
  /* The arguments leave three registers, so what follows loads again what it needs. */
  SIGNAL_FENCE();
  if (likely(is_cached)) {
    const wrapper_state *state = wrappers_of(this_thread.self);
    uint64_t epoch = PEEK(process_epoch);
    if (kind == FUNCTION_POLL && likely(polls_are_in_streak(this_thread.self)) &&
        likely(epoch == state->streak_epoch))
      return BODY_STREAK;
    if (likely(epoch == (kind == FUNCTION_LOCAL ? state->plain_local_epoch : state->plain_epoch)))
      return BODY_PLAIN;
    if (likely(epoch == state->quick_epoch)) return state->streak_epoch ? BODY_PAUSED : BODY_FULL;
  }
  call_hand_over(entry, this_thread.caller, this_thread.inside);
  call_release();
  return BODY_GENERAL;
}

/* A general body's way in. It sets the entry's `next`, and gives the call's site; or null if the
 * call is to be passed on untouched. */
const site_slot *call_enter(const layer_tables *layer, bool tracked);

INLINE hook_site *call_hooks(const site_slot *slot) { return IS_PLAIN ? NULL : slot->hooks; }

/* An error handler may throw through a wrapper. These close the call on the way out. */
COLD void call_abandon(hook_site *hooks);

INLINE void call_leave_scope(hook_site *const *hooks) {
  if (unlikely(this_thread.inside)) call_abandon(*hooks);
}

#define OPEN_CALL __attribute__((cleanup(call_leave_scope))) hook_site *const

/* completion_begin for MPI_Request_free. It is the last chance to learn what a receive has got, so
 * this gives its status if it has ended, and else null. */
const any_status *call_before_request_free(thread *self, request_list list);

/* Obeys MPI_Pcontrol, and opens the call that passes it on. It is not counted. */
hook_site *call_open_pcontrol(call_binding binding, int level, const char *name, size_t length,
                              const void *caller, uintptr_t stack);
void call_close_pcontrol(hook_site *hooks, int error);

#endif
