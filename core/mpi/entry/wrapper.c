#include "core/mpi/entry/wrapper.h"

#include <stdlib.h>

#include "core/api/guard.h"

static NOINLINE site *find_site(entry_point *entry, const twin_table *twins, const void *caller) {
  entry_next(entry, twins);
  if (this_thread.inside == UINTPTR_MAX) return NULL;
  call_release(); /* in case the last call was left by longjmp */
  API_CALL(self); /* keeps signal handlers out */
  if (!self) return NULL;
  if (getenv("TEST_GENERAL_BODIES")) self->quick_epoch = 0;
  if (self->tracing) channels_catch_up(self);
  site *where =
      site_find(&self->sites, entry, &function_table[entry->function], entry->binding, caller);
  if (HOOKED) hooks_cache(self, entry, caller);
  return where;
}

INLINE site *site_of(entry_point *entry, const twin_table *twins, const void *caller) {
  site *where = site_cached(this_thread.self, entry, caller);
  return likely(where) ? where : find_site(entry, twins, caller);
}

thread *call_enter(entry_point *entry, const twin_table *twins, const void *caller,
                   uintptr_t stack) {
  site *where = site_of(entry, twins, caller);
  if (!where) return NULL;
  thread *self = this_thread.self;
  call_open(self, where, stack);
  return self;
}

bool call_enter_local(entry_point *entry, const twin_table *twins, const void *caller,
                      uintptr_t stack) {
  site *where = site_of(entry, twins, caller);
  if (where) call_count(where, stack);
  return where != NULL;
}

void call_start_slowly(thread *self) { call_start(self, clock_ticks()); }
void call_stop_slowly(thread *self) { call_stop(self, clock_ticks()); }
void call_close_slowly(thread *self) { call_close(self); }
void call_close_failed_poll_slowly(thread *self) { call_close_failed_poll(self); }

void call_abandon(thread *self, hook_site *quick_hooks) {
  call_stop_slowly(self);
  completion_end(self);
  if (quick_hooks) hooks_after(quick_hooks, self, MPI_ERR_UNKNOWN);
  if (HOOKED) hooks_after_slowly(MPI_ERR_UNKNOWN);
  call_close(self);
}
