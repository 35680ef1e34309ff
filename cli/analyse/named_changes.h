/* What a name stands for in a comparison, for a gate on a part of a run. */
#ifndef MPITAP_CLI_ANALYSE_NAMED_CHANGES_H
#define MPITAP_CLI_ANALYSE_NAMED_CHANGES_H

#include "cli/analyse/comparison.h"

typedef struct named_change {
  char *label;       /* "the region solve of ocean" */
  double seconds[2]; /* means a rank, before and after; a region's with its children */
  const char *doubt; /* if those prove nothing, why: a phrase to follow "which" */
} named_change;

typedef VECTOR(named_change) named_changes;

/* The component and the MPI function of that name, and the region and the routine of that name in
 * each component. A region may also be named by its path. "COMPONENT: NAME" chooses one component.
 * Empty if there is none. */
named_changes changes_named(const comparison *result, const char *name);
void named_changes_free(named_changes *changes);

#endif
