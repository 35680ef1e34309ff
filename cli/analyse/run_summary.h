/* What a few nodes tell of a run: enough for a list of runs, at a cost that does not grow with
 * them.
 */
#ifndef MPITAP_CLI_ANALYSE_RUN_SUMMARY_H
#define MPITAP_CLI_ANALYSE_RUN_SUMMARY_H

#include "cli/read/run.h"

typedef struct run_glance {
  int64_t started_ns;
  int ranks;
  double seconds;
  rank_state state; /* the worst */
  char *programs;   /* "ocean + atmosphere"; the caller frees */
} run_glance;

/* False, with no message, if none of those nodes has a record; `programs` is set even so. */
bool run_take_glance(run *source, run_glance *seen);

#endif
