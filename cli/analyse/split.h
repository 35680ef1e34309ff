/* Shares out a coupled job's ranks among its components, so that the run is shortest. */
#ifndef MPITAP_CLI_ANALYSE_SPLIT_H
#define MPITAP_CLI_ANALYSE_SPLIT_H

#include "cli/support/memory.h"

/* A component that takes serial_seconds + parallel_seconds / ranks. */
typedef struct split_share {
  double serial_seconds, parallel_seconds;
  int ranks;                   /* that it has now */
  int least_ranks, most_ranks; /* that it may get; `ranks` lies between them */
  int suggested_ranks;
} split_share;

typedef VECTOR(split_share) rank_split;

/* The components together take the slowest one's time, and `turn_share` of the others': that is 0
 * if they run side by side, and 1 if they run in turn.
 *
 * Sets each `suggested_ranks`, and returns the seconds that this saves. Returns 0 if no split is
 * sure to save enough to be worth trying. */
double split_improve(rank_split *split, double turn_share);

#endif
