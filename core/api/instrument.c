/* A region for each routine of code built with -finstrument-functions. Code that MPI runs belongs
 * to the enclosing call. */
#include "core/api/guard.h"
#include "core/profile/regions.h"

/* Timing a routine costs some 50 ns. One that averages less than this over so many calls is not
 * worth that, and is switched off. */
enum { TINY_AFTER_CALLS = 1 << 14 };
static const double tiny_seconds = 2e-6;

typedef struct routine_cache {
  struct routine_slot {
    const void *address;
    timer *timer;
  } slots[CACHE_SLOTS];
  map by_address;
} routine_cache;
THREAD_PART(routine_cache, routines)

static timer *routine_at(thread *self, const void *address) {
  routine_cache *cache = routines_of(self);
  struct routine_slot *slot = &cache->slots[((uintptr_t)address >> 4) % CACHE_SLOTS];
  if (likely(slot->address == address)) return slot->timer;
  timer *found = map_get(&cache->by_address, (uintptr_t)address);
  if (!found) {
    found = timer_for_routine(address);
    map_put(&cache->by_address, (uintptr_t)address, found);
  }
  *slot = (struct routine_slot){address, found};
  return found;
}

static void throttle_if_tiny(const region *closed) {
  const region_record *record = closed->record;
  double limit = tiny_seconds * clock_rate(&this_process->first_anchor) * (double)record->calls;
  /* One that calls MPI is kept, since it says where that time went. */
  if (record->mpi_ticks == 0 && (double)record->ticks < limit) timer_throttle(closed->timer);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chose these names. */
EXPORT void __cyg_profile_func_enter(void *routine, void *caller) {
  if (this_thread.inside) return;
  API_CALL(self);
  timer *which = self ? routine_at(self, routine) : &no_timer;
  if (timer_is_on(which)) region_start(self, which, caller);
}

EXPORT void __cyg_profile_func_exit(void *routine, void *caller) {
  if (this_thread.inside) return;
  API_CALL(self);
  timer *which = self ? routine_at(self, routine) : &no_timer;
  if (which != &no_timer && self->regions.current->timer == which) {
    /* Also if another thread has switched it off since it opened here. */
    const region *current = self->regions.current;
    region_stop(self, which, caller);
    uint64_t calls = current->record->calls;
    if (unlikely(calls % TINY_AFTER_CALLS == 0) && calls && self->regions.current != current)
      throttle_if_tiny(current);
  } else if (timer_is_on(which)) {
    region_stop_slowly(self, which, caller);
  }
}
/* NOLINTEND(bugprone-reserved-identifier) */
