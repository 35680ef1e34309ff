/* One pass over a whole trace, which sums up its wait states and its critical path. */
#ifndef MPITAP_CLI_TRACE_REPLAY_H
#define MPITAP_CLI_TRACE_REPLAY_H

#include "cli/trace/call_keeper.h"
#include "cli/trace/linked_table.h"
#include "cli/trace/overview.h"
#include "cli/trace/waits.h"

/* A call site in one region of one component, with the work that leads up to its calls. */
typedef struct activity {
  table_link link;
  uint32_t id;
  const trace_site *site; /* NULL for work that ends with a region's start or end */
  uint32_t region, component;
  trace_time path_work, path_mpi; /* on the critical path */
  double work;                    /* nanoseconds, on all main threads */
} activity;

/* The waiting of one kind, in one activity, for one rank's calls at one site. */
typedef struct wait_tally {
  table_link link;
  wait_kind kind;
  const activity *where;
  const trace_process *culprit;
  const trace_site *culprit_site;
  uint64_t calls;
  double time;   /* nanoseconds */
  int new_ranks; /* whose first wait of this kind at this site it holds */
  moment worst;  /* the longest single wait */
} wait_tally;

typedef struct rank_tally {
  double waiting; /* nanoseconds of its main thread: wait states and failed polls */
  trace_time on_path;
  trace_time ideal; /* its window on a network that takes no time */
} rank_tally;

typedef struct replay_result {
  uint64_t calls;
  match_counts matching;
  bool has_ideal; /* the ranks' `ideal` could be worked out */
  bool cut_short; /* some thread's trace ends before the thread did */
  VECTOR(activity *) activities;
  VECTOR(wait_tally *) waits;
  rank_tally *ranks; /* by process */
} replay_result;

/* `components` has one for each process. One with NO_ID is a partner and may lie on the critical
 * path, but its waits are not summed. `bins` and `keeper` may be NULL. */
replay_result replay_trace(const timeline *line, const uint32_t *components, overview *bins,
                           call_keeper *keeper);
void replay_result_free(replay_result *result);

#endif
