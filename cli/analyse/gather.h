/* The steps that turn a run into a profile. Private to cli/analyse.
 *
 * A collector is given each selected process once, on one of several threads, and keeps sums for
 * each thread apart. Its `finish` then puts its part into the model, and frees it. */
#ifndef MPITAP_CLI_ANALYSE_GATHER_H
#define MPITAP_CLI_ANALYSE_GATHER_H

#include "cli/analyse/profile.h"

/* A process on its way into the model. */
typedef struct sample {
  const process_view *process;
  size_t worker;
  uint32_t cohort; /* becomes a component, once all are known */
  bool server;
} sample;

/* What a rank's threads did with one other rank. `seconds` is the main thread's. */
typedef struct peer_link {
  int peer;
  float seconds;
  uint64_t messages_sent, bytes_sent, messages_received, bytes_received;
} peer_link;

/* All that is kept of a process. For one that is not selected, only who it is. */
typedef struct rank_facts {
  rank_profile row;
  uint32_t cohort;
  uint64_t precedence;
  bool selected, server, traced, whole;
  int world_size, cores;
  int64_t started_ns;
  double wall_seconds, life_seconds, cost_seconds;
  code_frame off_by;
  double setup_seconds, setup_mpi_seconds; /* NAN without mpitap_setup_done */
  double simulated_seconds, simulating_seconds;
  VECTOR(peer_link) links; /* by peer */
} rank_facts;

typedef VECTOR(rank_facts) census; /* by rank */

const rank_facts *census_find(const census *everyone, int rank);

/* Keeps the greater value, or with `sign` -1 the less, and of two ranks with one value the lower.
 */
static inline void keep_extreme(bool first, int sign, double *value, int *rank, double other,
                                int other_rank) {
  int order = sign * COMPARE(other, *value);
  if (!first && (order < 0 || (order == 0 && other_rank > *rank))) return;
  *value = other;
  *rank = other_rank;
}

/* How long the thread has been in its open call, at the last known time; 0 without one. */
double open_call_seconds(const process_view *process, const thread_view *thread);

/* ranks.c: the times of one rank. */
void rank_measure(const process_view *process, rank_facts *facts);

/* cost.c: the seconds that mpitap itself has probably added to a rank. */
double estimate_cost(const process_view *process);

/* calls.c: functions, sites and sizes. They need the model's `load`. */
typedef struct call_collector call_collector;
call_collector *calls_create(size_t workers);
void calls_add(call_collector *collector, const sample *from);
void calls_finish(call_collector *collector, profile *model);

/* regions.c */
typedef struct region_collector region_collector;
region_collector *regions_create(size_t workers);
void regions_add(region_collector *collector, const sample *from);
void regions_finish(region_collector *collector, profile *model);

/* partners.c: who talks to whom, and which component waits for which. */
typedef struct partner_collector partner_collector;
partner_collector *partners_create(size_t workers);
void partners_add(partner_collector *collector, const sample *from, rank_facts *facts);
void partners_finish(partner_collector *collector, const census *everyone, profile *model);

/* warnings.c: what the ranks' records lack, and their notes. */
typedef struct warning_collector warning_collector;
warning_collector *warnings_create(void);
void warnings_add(warning_collector *collector, const process_view *process);
void warnings_finish(warning_collector *collector, profile *model);

/* load.c: efficiency, phases and throughput, for the job and for each component. */
void load_analyse(const census *everyone, int cores, profile *model);

/* coupling.c and findings.c work on the model alone. */
void coupling_analyse(profile *model);
void findings_analyse(profile *model);

#endif
