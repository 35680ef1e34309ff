/* What a rank used of CPUs, memory and files, within its window and with recording on. */
#ifndef MPITAP_CLI_ANALYSE_USAGE_H
#define MPITAP_CLI_ANALYSE_USAGE_H

#include "core/base/course_format.h"

/* A main thread's time outside MPI, in three parts that add up to it. They are estimates. */
typedef struct outside_parts {
  double computing, queued, blocked;
} outside_parts;

/* A figure that the run lacks is NAN, and a pointer NULL. */
typedef struct rank_usage {
  /* The kernel's, for the main thread, with its time in MPI. They add up to the rank's time. */
  double cpu_seconds, queued_seconds, blocked_seconds;
  outside_parts outside;
  double peak_memory, bytes_read, bytes_written;

  int busy_threads;                               /* that work at one time; at least 1 */
  double other_cpu_seconds, other_queued_seconds; /* sums over the other busy threads */
  const cpu_mask *cpus;
  const char *cpu_list; /* "0-3,8" */
  int node_cpus, cpus_a_core;
  launcher_kind launcher;
  double memory_free, memory_limit; /* as in usage_record */
} rank_usage;

#endif
