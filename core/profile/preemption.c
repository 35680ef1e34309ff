#include "core/profile/preemption.h"

#include <sys/resource.h>
#include <time.h>

#include "core/base/clock.h"

static int64_t nanoseconds(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

void preemption_watch(cpu_use *since) {
  KEEP_ERRNO;
  struct rusage usage = {0};
  getrusage(RUSAGE_THREAD, &usage);
  *since = (cpu_use){clock_ticks(), nanoseconds(CLOCK_MONOTONIC),
                     nanoseconds(CLOCK_THREAD_CPUTIME_ID), usage.ru_nvcsw};
}

bool preemption_explains(const cpu_use *since, uint64_t ticks) {
  if (!since->ticks) return false;
  cpu_use now;
  preemption_watch(&now);
  double wall = (double)(now.wall_ns - since->wall_ns);
  double share_without_cpu = 1 - (double)(now.cpu_ns - since->cpu_ns) / wall;
  return now.sleeps == since->sleeps &&
         share_without_cpu * (double)(now.ticks - since->ticks) >= 0.9 * (double)ticks;
}
