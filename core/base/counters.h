/* The counters of the records in format.h. Each row is a 64-bit field that starts at 0. A run file
 * has them by name, so a row may be added anywhere, but a name keeps its meaning for good. A list
 * has at most MOST_RECORD_COUNTERS rows.
 *
 * A row of a site, a region or a process may go on with what makes it a column of the report:
 *
 *   X(retries, "retries", COUNTER_COUNT, COUNTER_SUM, "the calls that were repeated", "Retries") */
#ifndef MPITAP_CORE_BASE_COUNTERS_H
#define MPITAP_CORE_BASE_COUNTERS_H

/* clang-format off */
#define SITE_COUNTERS(X) \
  X(calls) \
  X(ticks) /* those of a poll take in the short gaps between failed polls */ \
  X(bytes_sent) \
  X(bytes_received) \
  X(failed_polls) \
  X(longest_ticks, "longest_seconds", COUNTER_TICKS, COUNTER_MAX, "the longest single call", "Longest") \
  X(untimed_polls) /* their time is an estimate */

#define REGION_COUNTERS(X) \
  X(calls)     /* counted when it opens */ \
  X(ticks)     /* of closed passes, with children */ \
  X(early_ticks) X(early_mpi_ticks) /* the totals, with any open pass, as the window opened */ \
  X(closing_ticks) X(closing_mpi_ticks) /* and as it closed */ \
  X(mpi_ticks) /* without children */ \
  X(opened)    /* when the open pass began; 0 if the region is closed */ \
  X(longest_ticks, "longest_seconds", COUNTER_TICKS, COUNTER_MAX, "the longest single pass", "Longest") \
  X(longest_pass) /* `calls` as that pass ended */

#define PROCESS_COUNTERS(X) \
  X(own_ticks) /* mpitap's starting up, making space and flushing, on the program's threads */

/* Times are CPU time while recording is on. */
#define SAMPLER_COUNTERS(X) \
  X(process_ns)       /* of the whole process, by the kernel's count */ \
  X(sampled_ns)       /* the part of it that samples stand for */ \
  X(main_samples)     /* of the thread that started MPI */ \
  X(main_mpi_ns) \
  X(main_outside_ns) \
  X(recorder_samples) /* in mpitap's own code, on the program's threads */ \
  X(recorder_ns)

#define SAMPLE_COUNTERS(X) X(cpu_ns)
#define SIZE_COUNTERS(X) X(calls) X(ticks)
#define PEER_COUNTERS(X) X(messages_sent) X(bytes_sent) X(messages_received) X(bytes_received) X(ticks)
#define TEAM_COUNTERS(X) X(ticks)
/* clang-format on */

#define COUNTER_FIELD(name, ...) uint64_t name;
#define COUNTER_BYTE(...) "."
#define COUNT_COUNTERS(list) (sizeof(list(COUNTER_BYTE)) - 1)

#endif
