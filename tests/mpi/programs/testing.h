/* What the C and C++ test programs share. */
#ifndef MPITAP_TESTS_TESTING_H
#define MPITAP_TESTS_TESTING_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Ends the process, and so the job, without an MPI call that would show in the counts. */
#define CHECK(condition)                                                      \
  do {                                                                        \
    if (!(condition)) {                                                       \
      fprintf(stderr, "%s:%d: not so: %s\n", __FILE__, __LINE__, #condition); \
      _exit(70);                                                              \
    }                                                                         \
  } while (0)

__attribute__((no_instrument_function)) static inline double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Sleeps, and returns how long that really took, which is longer on a busy machine. */
__attribute__((no_instrument_function)) static inline double nap(double seconds) {
  double start = seconds_now();
  usleep((useconds_t)(seconds * 1e6));
  return seconds_now() - start;
}

#endif
