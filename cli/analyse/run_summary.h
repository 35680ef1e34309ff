/* What a few nodes tell of a run. That is enough for a list of runs, and quick for any size. */
#ifndef MPITAP_CLI_ANALYSE_RUN_SUMMARY_H
#define MPITAP_CLI_ANALYSE_RUN_SUMMARY_H

#include "cli/read/run.h"

typedef struct run_summary {
  int64_t started_ns;
  int ranks;
  double seconds;
  rank_state state; /* the worst */
  char *programs;   /* "ocean + atmosphere"; the caller frees */
} run_summary;

/* False, with no message, if none of those nodes has a record; `programs` is set even so. */
bool run_summarise(run *source, run_summary *seen);

#endif
