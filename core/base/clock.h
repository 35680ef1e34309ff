/* The recorder's clock: the cycle counter where the kernel trusts it, else CLOCK_MONOTONIC. */
#ifndef MPITAP_CORE_BASE_CLOCK_H
#define MPITAP_CORE_BASE_CLOCK_H

#include <stdbool.h>

#include "core/base/compiler.h"
#include "core/base/format.h"
#include "core/base/settings.h"

#define SECOND_NS INT64_C(1000000000)

extern HIDDEN bool clock_is_counter;

/* Readings from before it mean nothing after it. */
void clock_choose(clock_choice choice);

COLD uint64_t clock_system_ticks(void);

/* Only if `clock_is_counter`. */
INLINE uint64_t clock_counter_ticks(void) {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return clock_system_ticks();
#endif
}

INLINE uint64_t clock_ticks(void) {
  return likely(clock_is_counter) ? clock_counter_ticks() : clock_system_ticks();
}

/* A thread that moves to another core may see the counter step back a little. */
INLINE uint64_t ticks_between(uint64_t earlier, uint64_t later) {
  return likely(later > earlier) ? later - earlier : 0;
}

clock_anchor clock_anchor_now(void);

/* Ticks a second between `since` and now. It waits until 50 microseconds lie between them. */
double clock_rate(const clock_anchor *since);

/* What two readings cost, in ticks. */
double clock_pair_ticks(void);

#endif
