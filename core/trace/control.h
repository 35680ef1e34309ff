/* Whether this rank traces, and how much room it has left. */
#ifndef MPITAP_CORE_TRACE_CONTROL_H
#define MPITAP_CORE_TRACE_CONTROL_H

#include "core/store/process.h"

/* Opens the trace if the settings ask for one of this rank. Call it once its rank is known. */
void trace_start(void);

/* Lets this process trace, until it has written `budget` bytes. */
void trace_open(uint64_t budget);
void trace_stop(void);

/* Whether new blocks take the place of the oldest once the budget is spent. */
bool trace_keeps_last(void);

typedef struct block_grant {
  size_t size; /* 0 if the trace has to end */
  bool overwrites;
} block_grant;

/* For the block to follow `last`, which may be null. */
block_grant trace_take_budget(const block_header *last);

#endif
