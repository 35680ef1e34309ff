/* The public timer calls for any language: names come with a length, and may be padded. `caller` is
 * the program's return address. */
#ifndef MPITAP_CORE_API_API_H
#define MPITAP_CORE_API_API_H

#include "core/api/guard.h"
#include "core/profile/regions.h"

enum { TIMER_STOP, TIMER_START };

/* The names that a thread has used. One buffer may hold many in turn. */
typedef struct name_cache {
  timer *by_address[CACHE_SLOTS];
  map by_text;
} name_cache;
THREAD_PART(name_cache, names)

timer *name_cache_fill(name_cache *cache, timer_kind kind, const char *text, size_t most);
COLD void api_bad_handle(int64_t handle, const void *caller);

INLINE unsigned name_slot(const char *text) {
  return (unsigned)(((uintptr_t)text * UINT64_C(0x9e3779b97f4a7c15)) >> 56) % CACHE_SLOTS;
}

INLINE uint64_t load_bytes(const char *at, size_t count) {
  uint64_t word = 0;
  __builtin_memcpy(&word, at, count);
  return word;
}

/* Most names are a few words long, and a call to memcmp would cost more than comparing them. */
INLINE bool same_bytes(const char *a, const char *b, size_t count) {
  if (count < 4 || count > 16) return __builtin_memcmp(a, b, count) == 0;
  if (count < 8)
    return load_bytes(a, 4) == load_bytes(b, 4) &&
           load_bytes(a + count - 4, 4) == load_bytes(b + count - 4, 4);
  return load_bytes(a, 8) == load_bytes(b, 8) &&
         load_bytes(a + count - 8, 8) == load_bytes(b + count - 8, 8);
}

/* The text at an address may change, so the cache is only a guess to check. */
INLINE timer *name_cache_find(name_cache *cache, timer_kind kind, const char *text, size_t most) {
  timer *guess = cache->by_address[name_slot(text)];
  if (likely(guess && guess->length == most && same_bytes(guess->text, text, most))) return guess;
  return name_cache_fill(cache, kind, text, most);
}

INLINE timer *api_timer_for(thread *self, const char *text, size_t most) {
  return name_cache_find(names_of(self), TIMER_NAMED, text, most);
}

INLINE void api_switch(bool starts, const char *text, size_t most, const void *caller) {
  API_CALL(self);
  if (unlikely(!self)) return;
  timer *which = api_timer_for(self, text, most);
  if (likely(timer_is_on(which))) region_switch(self, which, starts, caller);
}

/* Null if the handle is bad or its timer is off. */
INLINE timer *api_running_timer(int64_t handle, const void *caller) {
  timer *which = likely((uint64_t)handle < HANDLE_COUNT) ? ACQUIRE(timer_table[handle]) : NULL;
  if (likely(which)) return likely(!timer_is_on(which)) ? NULL : which;
  api_bad_handle(handle, caller);
  return NULL;
}

/* Apart from the test of the level, so that a timer that is off sets up no stack frame. */
void api_start_running(timer *which, const void *caller);
void api_stop_running(timer *which, const void *caller);

INLINE void api_switch_id(bool starts, int64_t handle, const void *caller) {
  timer *which = api_running_timer(handle, caller);
  if (which) (starts ? api_start_running : api_stop_running)(which, caller);
}

int api_timer(const char *text, size_t most, int64_t level);
double api_elapsed(int64_t handle, const void *caller);
void api_component(const char *text, size_t most);
void api_mark(const char *text, size_t most);
int api_set(const char *name, size_t name_most, const char *value, size_t value_most);

#endif
