/* The part of the model that comes from a trace. cli/analyse/profile.h has the conventions. */
#ifndef MPITAP_CLI_ANALYSE_TRACE_PROFILE_H
#define MPITAP_CLI_ANALYSE_TRACE_PROFILE_H

#include "cli/analyse/paths.h"
#include "cli/support/memory.h"
#include "cli/trace/kept_calls.h"
#include "cli/trace/match_counts.h"
#include "cli/trace/overview_cells.h"

/* The waiting of one kind in one component: at a call site, in a region, or in all of it. */
typedef struct wait_profile {
  const char *kind;     /* late_sender, ... */
  const char *function; /* with `place`, NULL unless the row is a call site's */
  const code_place *place;
  caller_list callers;
  const char *region; /* the innermost, or NULL. For a call site, where most of the waiting was */
  region_path path;
  uint32_t component;
  uint64_t count; /* calls that waited */
  int ranks;      /* that waited; only for a call site */
  double seconds;
  double share; /* of the traced ranks' time */
  /* The rank and call that were waited for the longest, and for how much of `seconds`. */
  int cause_rank;
  const char *cause_function;
  const code_place *cause_place;
  caller_list cause_callers;
  double cause_seconds, cause_share;
  moment worst; /* the longest single wait, and the call that it was for */
  const code_place *worst_cause_place;
} wait_profile;

typedef VECTOR(wait_profile) wait_list;

/* A part of the critical path, in a call or in the work that leads up to it. */
typedef struct path_profile {
  const char *function; /* with `place`, NULL for work that no call ends */
  const code_place *place;
  caller_list callers;
  bool in_mpi;
  const char *region; /* the innermost, or NULL */
  region_path path;
  uint32_t component;    /* NO_ID for ranks that were not selected */
  double seconds, share; /* of the whole path */
  double mean_seconds;   /* of that work, on a traced rank; NAN for a call or a region */
} path_profile;

typedef struct path_rank {
  int rank;
  double seconds, share;
} path_rank;

/* Why a send or a receive was not matched. */
static const struct {
  const char *name, *cause;
} unmatched_reasons[UNMATCHED_REASONS] = {
    {"not_traced", "the partner was not traced"},
    {"recording_off", "recording was off at one end"},
    {"trace_ended", "the partner's trace ends without them"},
    {"order_unknown", "threads or unfinished requests leave their order open"},
    {"unknown_communicator", "their communicator's creation was not seen"},
    {"overwritten", "the oldest part of a trace was overwritten"}};

typedef struct trace_profile {
  int ranks; /* traced; if 0, nothing else here is set */
  uint64_t calls;
  match_counts matching;
  int clocks;               /* nodes, but for those that share a clock */
  double clock_uncertainty; /* the most that two ranks' times are off; NAN if nothing bounds it */
  double clock_correction;  /* the most that messages moved a node from its wall clock */
  double clock_violation;   /* the most by which a message still arrives before it left */
  bool waiting_is_measured; /* rank_profile's waiting_seconds are from the trace */
  double ideal_seconds; /* the run on a network that takes no time; 0 unless the trace is whole */
  double kept_from;     /* where the stretch that all ranks kept begins; 0 if they kept all */

  wait_list region_waits, component_waits; /* longest first */
  double path_seconds, path_mpi_share;     /* the critical path, with recording on */
  VECTOR(path_profile) path_regions;       /* longest first; without children */
  VECTOR(path_rank) path_ranks;            /* longest first */
  trace_overview overview;                 /* no rows unless the options ask for it */
  kept_calls kept;                         /* likewise */
  struct timeline *timeline;               /* owns the strings */
} trace_profile;

#endif
