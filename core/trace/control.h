/* Whether this rank traces, and how much room it has left. */
#ifndef MPITAP_CORE_TRACE_CONTROL_H
#define MPITAP_CORE_TRACE_CONTROL_H

#include "core/store/process.h"

/* Opens the trace if the settings ask for one of this rank. Call it once its rank is known. */
void trace_start(void);

/* Lets this process trace, until it has written `budget` bytes. */
void trace_open(uint64_t budget);
void trace_stop(void);

/* The size of the block to follow `last`, which may be null; 0 if the budget is spent. */
size_t trace_take_budget(const block_header *last);

#endif
