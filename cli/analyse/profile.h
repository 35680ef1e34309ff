/* The model of a run, which analyses fill in and formats print. Its size follows the ranks, the
 * pairs of ranks that talk, and the distinct sites and regions, but never ranks times sites.
 *
 * Times are seconds, and sums over ranks unless they say otherwise. Strings are the user's bytes,
 * and live as long as the profile and its run. A figure that does not apply is NAN. */
#ifndef MPITAP_CLI_ANALYSE_PROFILE_H
#define MPITAP_CLI_ANALYSE_PROFILE_H

#include <math.h>
#include "cli/analyse/course.h"
#include "cli/analyse/sample_profile.h"
#include "cli/analyse/trace_profile.h"
#include "cli/analyse/usage.h"

#include "cli/read/components.h"
#include "cli/read/counters.h"
#include "cli/support/hash_table.h"
#include "cli/support/rank_list.h"

/* ---- What the user asks for. All zero asks for the whole run. ---- */

typedef struct profile_options {
  rank_list ranks; /* empty: all */
  component_options division;
  int cores;       /* of the job, if the ranks' own count is not to be used */
  bool skip_trace; /* leave out wait states and the critical path */
  /* The most that the overview of a trace may have; 0 for no overview. */
  size_t overview_rows, overview_columns;
  size_t overview_cells; /* if not 0, columns are also limited to this many cells in all */
  size_t kept_calls;     /* about how many single calls to keep for the overview */
} profile_options;

void profile_options_free(profile_options *options);

/* ---- The parts of the model ---- */

typedef struct run_facts {
  const char *id, *path, *command, *mpi, *version;
  int64_t started_ns;
  double seconds;           /* wall time: the longest window of a rank, with its time off */
  double off_seconds;       /* the longest that a rank had recording off */
  const code_place *off_by; /* or NULL */
  int ranks, recorded_ranks, traced_ranks, nodes;
  bool complete; /* every rank was recorded whole, and finished */
  bool hung;     /* for so much of the run that efficiency and findings mean nothing */
  bool threaded; /* some rank has several threads */
  bool mixes_bindings;
  bool regions_overhang; /* a noticeable part of a region lies before or after the run */
  const char *advice;    /* how to get a better report, or NULL */
  int ranks_in_state[RANK_DIED + 1];
  rank_list missing_ranks;
  VECTOR(const char *) settings; /* "name=value", of the lowest rank */
  double clock_pair_share;       /* the part of the ranks' time that a price of 1 is */
  int ranks_with_sampled_cost;
  const char *cost_note; /* how the cost was estimated, and what would lower it */
  bool has_cost_advice;  /* the note says more than how */
  double cost_share;     /* mpitap's own estimated share of the ranks' time */
} run_facts;

/* One rank's main thread within its window, with recording on:
 * seconds = outside_seconds + waiting_seconds + transfer_seconds. */
typedef struct rank_profile {
  int rank, component_rank;
  uint32_t component; /* index into `components` */
  rank_state state;
  int threads;
  const char *host;
  size_t node; /* its file's index in the run */
  double seconds, mpi_seconds, outside_seconds;
  /* mpi_seconds in two parts. Without a trace, waiting is an estimate: the time in receives,
   * probes, waits, polls and barriers. The analysis of a trace may replace it. */
  double waiting_seconds, transfer_seconds;
  double thread_mpi_seconds;                         /* of its other threads */
  double counters[COUNT_COUNTERS(PROCESS_COUNTERS)]; /* see cli/read/counters.h */
  rank_usage usage;
  memory_trend memory;
} rank_profile;

typedef struct call_totals {
  uint64_t calls, bytes_sent, bytes_received, failed_polls;
  uint64_t server_polls;                   /* the part of `failed_polls` that servers made */
  uint64_t untimed_polls, polls_amid_work; /* see core/profile/polls.h */
  double seconds;
  double server_seconds; /* the part of `seconds` that servers spent */
  /* The rest as a mean over the other ranks, and as a share of their time; that is NAN for
   * MPI_Init, MPI_Finalize and calls that are not timed. */
  double mean_seconds, share;
  double counters[COUNT_COUNTERS(SITE_COUNTERS)];
} call_totals;

typedef struct function_profile {
  const char *function;
  call_binding binding;
  function_kind kind;
  call_totals total;
} function_profile;

typedef struct site_profile {
  const char *function;
  function_kind kind;
  const code_place *place; /* never NULL */
  caller_list callers;
  call_totals total;
  int ranks;          /* that called it */
  double max_seconds; /* one rank's total */
  int max_rank;
} site_profile;

typedef struct size_profile {
  const char *function;
  function_kind kind;
  uint64_t bytes_up_to, calls;
  double seconds;
  uint64_t server_calls; /* the parts of those two that are the servers' */
  double server_seconds;
} size_profile;

typedef struct peer_profile {
  int from, to;
  uint64_t messages, bytes;
} peer_profile;

/* A region's time on a rank is that of its slowest thread there; calls are those of all threads. */
typedef struct region_profile {
  const char *name;
  region_path path; /* ends with `name` */
  uint32_t parent;  /* index into `regions`, or NO_ID */
  uint32_t depth;   /* 0 without a parent */
  uint32_t component;
  int ranks; /* that entered it; the mean, minimum and maximum are over those */
  uint64_t calls;
  double seconds, self_seconds;
  double mpi_seconds; /* with its children's */
  double mpi_share;   /* within the run; 0 without any time there */
  double mean_seconds, mean_self_seconds, mean_work_seconds, mean_mpi_seconds;
  /* The mean over all ranks of the component, which adds up along the tree; and the share by which
   * the maximum is above that. */
  double component_mean_seconds, spread;
  double min_seconds, max_seconds;
  int min_rank, max_rank;
  double work_seconds; /* self time outside MPI */
  /* The parts that lie within the run, which shares and findings go by. */
  double run_seconds, mean_run_seconds, run_mpi_seconds, run_work_seconds;
  double max_work_seconds; /* one rank's, also within the run */
  int max_work_rank;
  /* The longest pass that ended, on a main thread: its rank, its number there, and that thread's
   * passes and time in all. */
  struct long_pass {
    double seconds, all_seconds;
    uint64_t number, passes;
    int rank;
    bool is_routine; /* the region is an instrumented routine */
  } long_pass;
  bool throttled; /* a tiny routine that switched itself off, so its figures are too low */
  double counters[COUNT_COUNTERS(REGION_COUNTERS)];
} region_profile;

/* The figures of a set of ranks. */
typedef struct load_profile {
  int ranks;
  double seconds, mpi_seconds;
  double longest_seconds;         /* T: one rank's */
  double mean_thread_mpi_seconds; /* of a rank's threads other than the main one */
  double mpi_share;
  double parallel, load_balance, communication;
  double mean_seconds, mean_outside_seconds;
  uint32_t most_loaded, least_loaded; /* indices into `ranks`, by time outside MPI */
} load_profile;

/* Start-up and the rest, as mpitap_setup_done divides them. `ranks` is 0 if it was not called. */
typedef struct phase_profile {
  load_profile setup, run;
} phase_profile;

typedef struct component_wait {
  uint32_t component;
  double seconds; /* a mean over the ranks of the component that waits */
} component_wait;

typedef VECTOR(component_wait) component_waits; /* longest first */

typedef struct throughput {
  double simulated_seconds, wall_seconds;
  double years_per_day, core_hours_per_year;
  double cores;
} throughput;

typedef struct component_profile {
  const char *name;
  const rank_list *members;
  bool server;
  bool seems_server; /* it idles in MPI as a server does, but was not named as one */
  load_profile load;
  phase_profile phases;
  component_waits waits_for;    /* upper bounds, from the profile */
  double waiting_seconds;       /* their sum, but for servers */
  double busy_seconds;          /* Tc: a rank's mean time less waiting_seconds */
  double needed_seconds;        /* after the set-up, if it never waited for another */
  component_waits traced_waits; /* wait states; only if the trace's `waiting_is_measured` */
  int suggested_ranks;          /* or 0 */
  struct throughput throughput;
  component_course course;
} component_profile;

typedef struct coupling_profile {
  double cost;               /* a share; NAN with fewer than two components that are not servers */
  uint32_t bottleneck;       /* the component that needs the longest, or NO_ID */
  double suggested_seconds;  /* the run's length with `suggested_ranks`; NAN if none is better */
  double turn_share;         /* of the other components' time, in which the bottleneck waits */
  double overlapped_seconds; /* the run's length if they all ran side by side */
  double shared_seconds;     /* and if they ran one after another, each on all the ranks */
  bool in_turn;
} coupling_profile;

typedef struct finding {
  const char *kind;     /* a fixed word: imbalance, coupling, tiny_messages, late_sender, ... */
  const char *evidence; /* the part of the report that shows it, by its name in the JSON */
  uint32_t row;         /* its index there, or NO_ID */
  const char *text;     /* a sentence or two */
  double seconds;       /* at stake, as a mean over the job's ranks */
} finding;

typedef struct profile {
  struct run *source;
  struct component_map *component_map; /* of all ranks, selected or not */
  run_facts run;
  load_profile load;            /* of all ranks but servers */
  outside_parts outside_shares; /* of those ranks' time */
  communication_factors ideal;
  course_profile course;
  phase_profile phases;
  struct throughput throughput;
  coupling_profile coupling;
  VECTOR(rank_profile) ranks;           /* recorded and selected, by rank */
  VECTOR(component_profile) components; /* as in the component map; at least one */
  VECTOR(function_profile) calls;       /* longest first */
  VECTOR(site_profile) sites;           /* longest first */
  VECTOR(size_profile) sizes;           /* by function, then size */
  VECTOR(peer_profile) peers;           /* by sender, then receiver */
  VECTOR(region_profile) regions;       /* by component, then depth first, longest child first */
  wait_list waits;                      /* longest first */
  VECTOR(path_profile) critical_path;   /* longest first */
  VECTOR(finding) findings;             /* most seconds first */
  trace_profile trace;
  sample_profile sampled;
  VECTOR(const char *) diagnoses; /* why the job did not finish, gravest first */
  VECTOR(const char *) warnings;
  hash_table *texts;
} profile;

/* Reads the run and analyses it. `options` may be NULL. The run must outlive the profile. */
profile *profile_build(run *source, const profile_options *options);
void profile_destroy(profile *model);

/* ---- For analyses and formats ---- */

static inline double ratio(double part, double whole) { return whole > 0 ? part / whole : NAN; }

/* The nearest to `value` from `least` to `most`; `least` for NAN. */
static inline double within(double value, double least, double most) {
  return fmin(fmax(value, least), most);
}

/* Only a damaged record has more. */
#define MOST_BYTES 0x1p62

/* NULL if that rank was not recorded, or not selected. */
rank_profile *profile_rank(const profile *model, int rank);

static inline bool is_coupled(const profile *model) { return model->components.count > 1; }

/* Whether it counts in the job's figures. */
static inline bool does_work(const component_profile *component) {
  return !component->server && component->load.ranks > 0;
}

/* Whether the selection leaves out ranks that were recorded. */
static inline bool omits_ranks(const profile *model) {
  return model->ranks.count < (size_t)model->run.recorded_ranks;
}

/* "51", or in a coupled job "51 (ocean 3)". The caller frees. */
char *profile_rank_label(const profile *model, int rank);

/* NULL for an index that is no component's. */
static inline const char *component_name(const profile *model, uint32_t index) {
  return index < model->components.count ? model->components.items[index].name : NULL;
}

/* Time in MPI_Init and MPI_Finalize is outside the window, and so no share of the run. */
static inline bool in_window(function_kind kind) {
  return kind != FUNCTION_INIT && kind != FUNCTION_FINALIZE;
}

/* The routine that explains most of the seconds by which a rank computes longer than the mean of
 * its component. NULL if none does, or if the samples are too few to tell. */
const sample_row *routine_behind_excess(const profile *model, int rank, double excess);

/* A string that lives as long as the profile. */
const char *profile_text(profile *model, const char *format, ...) PRINTF_LIKE(2);

void profile_warn(profile *model, const char *format, ...) PRINTF_LIKE(2);

#endif
