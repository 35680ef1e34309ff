/* Gives the processes of a timeline their clocks. Nodes are placed by their wall clocks, and then
 * moved as little as it takes for no message to arrive before it left. */
#ifndef MPITAP_CLI_TRACE_ALIGN_H
#define MPITAP_CLI_TRACE_ALIGN_H

#include "cli/trace/timeline.h"

/* Sets the processes' clocks, and `clocks`, `clock_quality`, `started_ns` and `end`. */
void align_clocks(timeline *line);

#endif
