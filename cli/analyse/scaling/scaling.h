/* How a program's time follows its ranks, over runs of several sizes. The first run, which has the
 * fewest ranks, is the measure of the others. cli/analyse/profile.h has the conventions. */
#ifndef MPITAP_CLI_ANALYSE_SCALING_SCALING_H
#define MPITAP_CLI_ANALYSE_SCALING_SCALING_H

#include "cli/analyse/profile.h"
#include "cli/support/text.h"

typedef struct scaling_run {
  const profile *model;
  const char *label; /* "8 ranks", or for a coupled job "6+2 ranks" */
  double speedup, efficiency;
  double computation;   /* what is left of the first run's efficiency outside MPI */
  double ideal_seconds; /* if it scaled perfectly from the first run */
  /* From the fits: the ranks of each of its components, 0 for a server, and the time with those.
   * NULL and NAN if no split is better. */
  int *suggested_ranks;
  double suggested_seconds;
} scaling_run;

/* In the order of blame: time in MPI is mostly the effect of one of the others. */
typedef enum part_kind { PART_REGION, PART_ROUTINE, PART_COMPONENT, PART_FUNCTION } part_kind;

/* A part in one run. */
typedef struct part_time {
  double seconds; /* a mean a rank; NAN if the run does not have the part */
  /* What is judged: of a region or a routine, the most that one rank has outside MPI. */
  double judged_seconds;
  int ranks; /* of its component, or of the job */
} part_time;

typedef struct scaling_part {
  part_kind kind;
  const char *name;
  const char *component; /* NULL for a function */
  const char *label;     /* "ocean: step/solve" */
  region_path path;
  part_time *times; /* one for each run */
  uint64_t samples; /* of a routine, in the last run */
  /* By how much the last run's judged time is above perfect scaling of the first's. */
  double lost_seconds, lost_share;
  bool stops_scaling;
} scaling_part;

/* A component needs serial_seconds + parallel_seconds / ranks. */
typedef struct component_fit {
  const char *name;
  int least_ranks, most_ranks;             /* that were measured; the same if there is no fit */
  double serial_seconds, parallel_seconds; /* NAN if there is no fit */
  double error;                            /* the worst, as a share of the measured time */
} component_fit;

typedef struct scaling_verdict {
  const char *kind; /* efficiency, part or split */
  const char *text;
} scaling_verdict;

typedef struct scaling {
  bool weak, programs_differ;
  VECTOR(scaling_run) runs; /* fewest ranks first */
  /* First those that stop scaling, by kind; then the others. Within each, most lost first. */
  VECTOR(scaling_part) parts;
  VECTOR(component_fit) fits;
  VECTOR(scaling_verdict) verdicts;
  text_list warnings;
  hash_table *texts;
} scaling;

/* `weak` says that the problem grew with the ranks. The profiles must outlive the result. */
scaling scaling_analyse(profile *const *models, size_t count, bool weak);
void scaling_free(scaling *study);

const char *part_kind_name(part_kind kind);

#endif
