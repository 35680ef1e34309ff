/* What changed from one run to another. Times and counts are means a rank, so that runs of
 * different sizes compare: over the ranks that entered a region, over a component's own ranks, and
 * for functions and sites over all ranks. */
#ifndef MPITAP_CLI_ANALYSE_COMPARISON_H
#define MPITAP_CLI_ANALYSE_COMPARISON_H

#include "cli/analyse/profile.h"
#include "cli/support/text.h"

enum { BEFORE, AFTER };

/* One thing in one run; all zero if that run does not have it. */
typedef struct measure {
  bool present;
  int ranks;
  double calls, seconds;
  double mpi_seconds;                /* within `seconds` */
  double total_seconds, max_seconds; /* of a region, with its children; the maximum is one rank's */
  double max_work_seconds;           /* the most self time outside MPI that one rank has */
  const site_profile *site;
  uint64_t samples; /* of a routine */
} measure;

typedef struct change {
  const char *name;      /* of the function, region, routine or component */
  const char *component; /* of a region or a routine */
  region_path path;      /* of a region */
  bool outside_window;   /* MPI_Init and MPI_Finalize, which are no part of the run time */
  measure runs[2];
  double seconds, mpi_seconds, max_work_seconds; /* after less before */
  double share;                                  /* of the time before; NAN if there was none */
} change;

typedef VECTOR(change) change_list; /* largest change first, but `outside_window` last */

typedef struct comparison {
  const profile *runs[2];
  double seconds, share; /* the change in wall time */
  double speedup;
  double efficiency;                   /* the speed-up over the growth in ranks */
  double outside_seconds, mpi_seconds; /* changes of a rank's mean */
  change_list regions; /* by self time, so that a change shows where it is and not in its parents */
  change_list functions, sites;
  change_list routines;   /* empty unless both runs were sampled */
  change_list components; /* by time not spent waiting for other components */
  bool programs_differ;   /* the first warning says so */
  text_list warnings;
} comparison;

/* Both profiles must outlive the result. */
comparison compare_profiles(const profile *before, const profile *after);
void comparison_free(comparison *result);

#endif
