/* Asks the kernel whether the calling thread lost a stretch of time to another process. */
#ifndef MPITAP_CORE_PROFILE_PREEMPTION_H
#define MPITAP_CORE_PROFILE_PREEMPTION_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/compiler.h"

/* All zero until preemption_watch has set it. */
typedef struct cpu_use {
  uint64_t ticks;
  int64_t wall_ns, cpu_ns, sleeps;
} cpu_use;

COLD void preemption_watch(cpu_use *since);

/* Whether the thread has not slept since then, and yet was without a CPU for about `ticks`. */
COLD bool preemption_explains(const cpu_use *since, uint64_t ticks);

#endif
