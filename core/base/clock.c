#include "core/base/clock.h"

#include <string.h>
#include <time.h>

#include "core/base/proc_files.h"

bool clock_is_counter;

/* The kernel leaves a counter that it has seen drift or jump, whatever the processor claims. */
static bool kernel_uses_counter(void) {
  char name[32];
  read_small_file("/sys/devices/system/clocksource/clocksource0/current_clocksource", name,
                  sizeof name);
  return strcmp(name, "tsc\n") == 0 || strcmp(name, "arch_sys_counter\n") == 0;
}

void clock_choose(clock_choice choice) {
  clock_is_counter =
      choice == USE_CLOCK_COUNTER || (choice == USE_CLOCK_AUTO && kernel_uses_counter());
}

static int64_t nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * SECOND_NS + now.tv_nsec;
}

uint64_t clock_system_ticks(void) { return (uint64_t)nanoseconds(CLOCK_MONOTONIC); }

/* The tightest of a few tries, since the thread may be preempted between the readings. */
clock_anchor clock_anchor_now(void) {
  clock_anchor best = {0};
  uint64_t best_span = UINT64_MAX;
  for (int attempt = 0; attempt < 4; attempt++) {
    uint64_t before = clock_ticks();
    clock_anchor anchor = {0, nanoseconds(CLOCK_MONOTONIC), nanoseconds(CLOCK_REALTIME)};
    uint64_t span = ticks_between(before, clock_ticks());
    anchor.ticks = before + span / 2;
    if (span < best_span) {
      best = anchor;
      best_span = span;
    }
  }
  return best;
}

double clock_rate(const clock_anchor *since) {
  clock_anchor now = clock_anchor_now();
  while (now.monotonic_ns - since->monotonic_ns < 50000) now = clock_anchor_now();
  return 1e9 * (double)(now.ticks - since->ticks) /
         (double)(now.monotonic_ns - since->monotonic_ns);
}

double clock_pair_ticks(void) {
  enum { PAIRS = 128 };
  uint64_t best = UINT64_MAX;
  for (int attempt = 0; attempt < 4; attempt++) {
    uint64_t start = clock_ticks(), end = start;
    for (int reading = 0; reading < 2 * PAIRS; reading++) end = clock_ticks();
    if (end - start < best) best = end - start;
  }
  return (double)best / PAIRS;
}
