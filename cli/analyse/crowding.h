/* Which ranks of a job have more busy threads than CPUs to run them on, and what that costs. It
 * rests on the job's own bindings and CPU times, so other programs' load does not count. */
#ifndef MPITAP_CLI_ANALYSE_CROWDING_H
#define MPITAP_CLI_ANALYSE_CROWDING_H

#include "cli/analyse/profile.h"

/* The most crowded set of CPUs on one node, with the ranks that are confined to it. */
typedef struct crowd {
  const rank_profile *first; /* the lowest of those ranks */
  rank_list ranks;
  int threads, cpus;
  int threads_a_rank;                      /* the most */
  int node_threads, node_cpus, bound_cpus; /* the last: those that any rank there may run on */
  double queued_seconds;                   /* a mean over the threads */
  /* What the run would gain with a core for each thread; and with other programs gone too. */
  double seconds, delay_seconds;
} crowd;

/* The crowd that costs the most, and the number of nodes that have one. The caller frees `ranks`.
 */
crowd find_worst_crowd(const profile *model, int *crowded_nodes);

int cpu_count(const cpu_mask *cpus);

/* A rank's time on work of its own: computing, or blocked other than by its own threads. */
double own_work_seconds(const rank_profile *rank);

#endif
