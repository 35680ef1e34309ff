/* All that a wrapper needs, in any binding: its way in, its way on to MPI, and the accounts. */
#ifndef MPITAP_CORE_MPI_WRAPPER_H
#define MPITAP_CORE_MPI_WRAPPER_H

#include "core/mpi/collectives.h"
#include "core/mpi/completion.h"
#include "core/mpi/lifecycle.h"
#include "core/mpi/plugins/hooks.h"
#include "core/mpi/transfers.h"
#include "core/mpi/twins.h"

/* One exported symbol. Its name is held in place so that it needs no relocation. */
typedef struct entry_point {
  void *next;        /* where its calls go on to; set at the first */
  uint16_t function; /* index in function_table */
  uint16_t twin;     /* index among its layer's twins */
  uint8_t binding;
  char symbol[59];
} entry_point;

/* Generated. */
extern HIDDEN const function_info function_table[];
extern HIDDEN const uint16_t function_count;

COLD void *entry_resolve(entry_point *entry, const twin_table *twins);

INLINE void *entry_next(entry_point *entry, const twin_table *twins) {
  void *next = PEEK(entry->next);
  return likely(next) ? next : entry_resolve(entry, twins);
}

/* Null if the call is not to be recorded. Either way, `entry->next` is set afterwards. */
site *entry_site_slowly(entry_point *entry, const twin_table *twins, const void *caller);

/* Opens a call that is not nested. Null if it is to be passed on untouched. */
INLINE thread *call_enter(entry_point *entry, const twin_table *twins, const void *caller) {
  thread *self = this_thread.self;
  site *where;
  if (likely(site_is_cached(self, entry, caller))) {
    where = self->sites[site_slot_of(caller)];
  } else {
    where = entry_site_slowly(entry, twins, caller);
    if (!where) return NULL;
    self = this_thread.self;
  }
  if (!self) __builtin_unreachable();
  call_open(self, where);
  return self;
}

/* The same for a local call, which is only counted. */
INLINE bool call_enter_local(entry_point *entry, const twin_table *twins, const void *caller) {
  const thread *self = this_thread.self;
  if (likely(site_is_cached(self, entry, caller))) {
    call_count(self->sites[site_slot_of(caller)]);
    return true;
  }
  site *where = entry_site_slowly(entry, twins, caller);
  if (where) call_count(where);
  return where != NULL;
}

/* Copies that are not inlined, for the many functions whose speed matters less than their size. */
thread *call_enter_cold(entry_point *entry, const twin_table *twins, const void *caller,
                        uintptr_t stack);
bool call_enter_local_cold(entry_point *entry, const twin_table *twins, const void *caller,
                           uintptr_t stack);
void call_start_cold(thread *self);
void call_stop_cold(thread *self);
void call_close_cold(thread *self);

/* An error handler may throw through a wrapper. These close the call on the way out. */
COLD void call_abandon(thread *self);

INLINE void call_leave_scope(thread *const *self) {
  if (*self && unlikely(this_thread.inside)) call_abandon(*self);
}

INLINE void call_leave_local_scope(const bool *counted) {
  if (*counted) call_release();
}

#define OPEN_CALL __attribute__((cleanup(call_leave_scope))) thread *const
#define LOCAL_CALL __attribute__((cleanup(call_leave_local_scope), unused)) const bool

#endif
