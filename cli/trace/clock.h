/* Turns the ticks of one node into the time of the run. */
#ifndef MPITAP_CLI_TRACE_CLOCK_H
#define MPITAP_CLI_TRACE_CLOCK_H

#include <stdint.h>

/* Nanoseconds since the first traced process started. */
typedef int64_t trace_time;

static inline double time_seconds(trace_time time) { return (double)time * 1e-9; }

enum { CLOCK_WINDOWS = 64, CLOCK_KNOTS = CLOCK_WINDOWS + 1 };

/* A straight line, plus a correction that is straight within each of CLOCK_WINDOWS equal windows
 * of the uncorrected time, and goes on straight beyond them. */
typedef struct trace_clock {
  uint64_t first_ticks;
  double first_ns, ns_per_tick;
  double windows_per_ns; /* 0 if there is no correction */
  double correction[CLOCK_KNOTS];
} trace_clock;

typedef struct clock_quality {
  double uncertainty; /* seconds; NAN if no messages bound some clock from both sides */
  double correction;  /* the furthest that messages moved a clock from its wall clock */
  double violation;   /* the most by which a message still arrives before it left */
} clock_quality;

static inline int clock_window(double position) {
  return position < 1 ? 0 : position < CLOCK_WINDOWS ? (int)position : CLOCK_WINDOWS - 1;
}

static inline double clock_correction(const trace_clock *clock, double uncorrected) {
  double position = uncorrected * clock->windows_per_ns;
  int window = clock_window(position);
  const double *knot = &clock->correction[window];
  return knot[0] + (knot[1] - knot[0]) * (position - window);
}

static inline double clock_uncorrected(const trace_clock *clock, uint64_t ticks) {
  return clock->first_ns + (double)(int64_t)(ticks - clock->first_ticks) * clock->ns_per_tick;
}

/* The result is within 36 years of the start whatever the input, so sums of a few cannot wrap. */
static inline trace_time clock_time(const trace_clock *clock, uint64_t ticks) {
  double time = clock_uncorrected(clock, ticks);
  if (clock->windows_per_ns != 0) time += clock_correction(clock, time);
  return time > 0 ? (trace_time)(time < 0x1p60 ? time : 0x1p60) : 0;
}

#endif
