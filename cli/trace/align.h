/* Gives the processes of a timeline their clocks. Nodes are placed by their wall clocks, and then
 * moved as little as it takes for no message to arrive before it left. */
#ifndef MPITAP_CLI_TRACE_ALIGN_H
#define MPITAP_CLI_TRACE_ALIGN_H

#include "cli/trace/timeline.h"

/* Never NULL; it has no processes if nothing was traced. With several clocks, this reads the whole
 * trace once. What cannot be read goes into the warnings of the run, which must outlive it. */
timeline *timeline_open(run *source);

#endif
