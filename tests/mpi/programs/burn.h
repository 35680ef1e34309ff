/* Work of a known length in CPU time, which a busy machine does not change. */
#ifndef MPITAP_TESTS_BURN_H
#define MPITAP_TESTS_BURN_H

#include "testing.h"

#define APART __attribute__((noinline))

static inline double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Repeats a statement for that long. It reads the CPU clock seldom: a busy kernel switches threads
 * at each reading, and so out of step with the ticks at which it takes samples. */
#define REPEAT_FOR(seconds)                                                                 \
  for (double until = cpu_seconds() + (seconds), left; (left = until - cpu_seconds()) > 0;) \
    for (double look_at = seconds_now() + left; seconds_now() < look_at;)

/* A macro, so that all of the time is on the line that names it. */
#define BURN(seconds) \
  REPEAT_FOR(seconds) for (volatile int turn = 0; turn < 200000; turn += 1) continue

#endif
