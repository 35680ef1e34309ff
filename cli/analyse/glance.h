/* What one node tells of a run: enough for a list of runs, at a cost that does not grow with them.
 */
#ifndef MPITAP_CLI_ANALYSE_GLANCE_H
#define MPITAP_CLI_ANALYSE_GLANCE_H

#include "cli/read/run.h"

typedef struct run_glance {
  int64_t started_ns;
  int ranks;
  double seconds;
  rank_state state; /* the worst */
  char *programs;   /* "ocean + atmosphere"; the caller frees */
} run_glance;

/* Reads the first node that has a record. False, with no message, if none has. */
bool run_take_glance(run *source, run_glance *seen);

#endif
