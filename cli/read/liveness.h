/* Whether a process still runs, and up to when its record speaks. Private to cli/read. */
#ifndef MPITAP_CLI_READ_LIVENESS_H
#define MPITAP_CLI_READ_LIVENESS_H

#include "cli/read/process.h"

/* Fills in the state and the times of a view whose records are indexed, and settles the snapshots
 * of its threads. False if the process has moved on and ended since they were read, so that they
 * should be read again. */
bool liveness_assess(process_view *process);

#endif
