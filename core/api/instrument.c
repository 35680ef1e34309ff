/* A region for each routine of code built with -finstrument-functions. */
#include "core/profile/regions.h"

/* Timing a routine costs some 50 ns. One that averages less than this over so many calls is not
 * worth that, and is switched off. */
enum { TINY_AFTER_CALLS = 1 << 14 };
static const double tiny_seconds = 2e-6;

static timer *routine_at(thread *self, const void *address) {
  struct routine_slot *slot = &self->routines[((uintptr_t)address >> 4) % CACHE_SLOTS];
  if (likely(slot->address == address)) return slot->timer;
  uint64_t key = hash_add(RECORD_FUNCTION, (uintptr_t)address);
  timer *found = map_get(&self->tables, key);
  if (!found) {
    found = timer_for_routine(address);
    map_put(&self->tables, key, found);
  }
  *slot = (struct routine_slot){address, found};
  return found;
}

/* The recorder may reach instrumented code itself, through a malloc that the program defines, and
 * so may a signal. Code that MPI runs belongs to the enclosing call. */
static _Thread_local bool busy __attribute__((tls_model("initial-exec")));

INLINE bool take_turn(void) {
  if (busy || this_thread.inside || store_is_held()) return false;
  busy = true;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  return true;
}

INLINE void end_turn(void) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  busy = false;
}

static void throttle_if_tiny(const region *closed) {
  const region_record *record = closed->record;
  double limit = tiny_seconds * clock_rate(&this_process->first_anchor) * (double)record->calls;
  /* One that calls MPI is kept, since it says where that time went. */
  if (record->mpi_ticks == 0 && (double)record->ticks < limit) timer_throttle(closed->timer);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chose these names. */
EXPORT void __cyg_profile_func_enter(void *routine, void *caller) {
  if (!take_turn()) return;
  thread *self = timer_thread();
  timer *which = self ? routine_at(self, routine) : &no_timer;
  if (timer_is_on(which)) region_start(self, which, caller);
  end_turn();
}

EXPORT void __cyg_profile_func_exit(void *routine, void *caller) {
  if (!take_turn()) return;
  thread *self = timer_thread();
  timer *which = self ? routine_at(self, routine) : &no_timer;
  if (which != &no_timer && self->region->timer == which) {
    /* Also if another thread has switched it off since it opened here. */
    const region *current = self->region;
    region_stop(self, which, caller);
    uint64_t calls = current->record->calls;
    if (unlikely(calls % TINY_AFTER_CALLS == 0) && calls && self->region != current)
      throttle_if_tiny(current);
  } else if (timer_is_on(which)) {
    region_stop_slowly(self, which, caller);
  }
  end_turn();
}
/* NOLINTEND(bugprone-reserved-identifier) */
