#include "core/sample/usage.h"

#include <math.h>

#include "core/base/clock.h"
#include "core/base/kernel_counts.h"
#include "core/profile/window.h"
#include "core/sample/cores.h"
#include "core/store/process.h"

static usage_record *usage;

/* The last reading. */
static struct {
  uint64_t ticks, clock, system_ns;
  kernel_counts counts;
  double memory;
} last;

/* A reading may fail once, as when the program has used up its descriptors. */
static void add_growth(double *total, double *before, double now, double share) {
  if (isnan(now)) return;
  if (!isnan(*before)) *total = (isnan(*total) ? 0 : *total) + share * (now - *before);
  *before = now;
}

static void read_memory(void) {
  kernel_memory memory = kernel_read_memory();
  double own = (double)store_memory(), peak = memory.peak_resident - own;
  if (isgreater(peak, usage->peak_memory)) usage->peak_memory = peak;
  if (isnan(memory.anonymous)) return;
  last.memory = memory.anonymous - (store_is_buffered() ? own : 0);
}

static void read_kernel(uint64_t system_ns, bool counts) {
  uint64_t ticks = clock_ticks(), clock = process_clock(ticks);
  double seconds = 1e-9 * (double)(system_ns - last.system_ns);
  double share = counts && ticks > last.ticks
                     ? (double)ticks_between(last.clock, clock) / (double)(ticks - last.ticks)
                     : 0;
  kernel_counts now = kernel_read_counts(window_main_thread()), *total = &usage->counts;
  add_growth(&total->cpu_seconds, &last.counts.cpu_seconds, now.cpu_seconds, share);
  add_growth(&total->queued_seconds, &last.counts.queued_seconds, now.queued_seconds, share);
  add_growth(&total->bytes_read, &last.counts.bytes_read, now.bytes_read, share);
  add_growth(&total->bytes_written, &last.counts.bytes_written, now.bytes_written, share);
  usage->seconds += share * seconds;
  last.ticks = ticks;
  last.clock = clock;
  last.system_ns = system_ns;
  read_memory();
  cores_watch_threads(usage, seconds, share);
}

usage_record *usage_start(void) {
  if (!usage) {
    usage = store_record(&process_arena, RECORD_USAGE, sizeof *usage);
    if (!usage) return NULL;
    store_publish(&process_arena);
    cores_describe_launch(usage);
    usage->memory_limit = kernel_memory_limit();
  }
  usage->memory_free = kernel_free_memory();
  usage->counts = last.counts = (kernel_counts){NAN, NAN, NAN, NAN};
  usage->seconds = usage->other_cpu_seconds = usage->other_queued_seconds = 0;
  read_kernel(clock_system_ticks(), false);
  return usage;
}

void usage_update(double gap_seconds) {
  uint64_t now = clock_system_ticks();
  if (usage && 1e-9 * (double)(now - last.system_ns) >= gap_seconds) read_kernel(now, true);
}

double usage_memory(void) { return last.memory; }
