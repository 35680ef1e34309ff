/* The steps that turn a run into a profile. Private to cli/analyse. */
#ifndef MPITAP_CLI_ANALYSE_STEPS_H
#define MPITAP_CLI_ANALYSE_STEPS_H

#include "cli/analyse/rank_course.h"

/* What a rank's threads did with one other rank. `seconds` is the main thread's. */
typedef struct peer_link {
  int peer;
  float seconds;
  uint64_t messages_sent, bytes_sent, messages_received, bytes_received;
} peer_link;

/* All that is kept of a process. For one that is not selected, only who it is. */
typedef struct rank_facts {
  rank_profile row;
  uint32_t component_key;
  uint64_t precedence;
  bool selected, server, traced, whole;
  int world_size, cores;
  int64_t started_ns;
  double idle_seconds; /* of a rank that did not finish: since it last made progress */
  double wall_seconds, life_seconds, cost_seconds, clock_pair_seconds;
  bool cost_is_sampled;
  code_frame off_by;
  double setup_seconds, setup_mpi_seconds; /* NAN without mpitap_setup_done */
  double simulated_seconds, simulating_seconds;
  VECTOR(peer_link) links; /* by peer */
  /* Each of these two groups belongs to its collector. */
  course_points points;
  uint32_t interval_stride;
  int64_t opened_ns; /* its window, by the node's wall clock */

  step_pieces step_pieces;
  uint64_t step_stride;
  bool step_is_open;
} rank_facts;

typedef VECTOR(rank_facts) census; /* by rank */

static inline const rank_facts *census_find(const census *everyone, int rank) {
  size_t low = 0, high = everyone->count;
  /* With no rank missing or twice there, a rank is its own index. */
  if ((size_t)rank < high && everyone->items[rank].row.rank == rank &&
      (rank == 0 || everyone->items[rank - 1].row.rank < rank))
    return &everyone->items[rank];
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (everyone->items[middle].row.rank < rank)
      low = middle + 1;
    else
      high = middle;
  }
  return low < everyone->count && everyone->items[low].row.rank == rank ? &everyone->items[low]
                                                                        : NULL;
}

/* Keeps the greater value, or with `sign` -1 the less. Of equal values, the lower rank wins. */
static inline void keep_extreme(bool first, int sign, double *value, int *rank, double other,
                                int other_rank) {
  int order = sign * COMPARE(other, *value);
  if (!first && (order < 0 || (order == 0 && other_rank > *rank))) return;
  *value = other;
  *rank = other_rank;
}

/* How long the thread has been in its open call, at the last known time; 0 without one. */
double open_call_seconds(const process_view *process, const thread_view *thread);

/* rank_times.c: the times of one rank. */
void rank_measure(const process_view *process, rank_facts *facts);

/* cost.c: the seconds that mpitap itself has probably added to a rank. */
void estimate_cost(const process_view *process, rank_facts *facts);
/* Sets the run's `cost_note`, once its calls are known. */
void explain_cost(profile *model);

/* load.c: efficiency, phases and throughput, for the job and for each component. */
void load_analyse(const census *everyone, int cores, profile *model);
/* coupling.c: `waits` is a table of doubles, which sums who waited for whom. The second function
 * frees it, and puts it into each component's `traced_waits`, or else its `waits_for`. */
void charge_component(hash_table *waits, uint32_t waiter, uint32_t awaited, double seconds);
void list_component_waits(hash_table *waits, profile *model, bool traced);
/* coupling.c: busy times, the coupling cost and a better split. */
void coupling_analyse(profile *model);
/* trace_analysis.c: fills in `trace`, `waits` and `critical_path`. */
void analyse_trace(profile *model, const profile_options *options);
/* trace_warnings.c */
void warn_of_trace_gaps(profile *model);

#endif
