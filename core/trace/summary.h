/* For --trace-keep last. Any block may become a thread's oldest, so each begins with a summary of
 * those before it: the open regions, the pending requests, and how many messages each channel has
 * had. The summary is made by reading a block when it is full, so a call itself pays nothing. */
#ifndef MPITAP_CORE_TRACE_SUMMARY_H
#define MPITAP_CORE_TRACE_SUMMARY_H

#include <stddef.h>
#include <stdint.h>

typedef struct trace_summary trace_summary;

/* Null if there is no memory. It lasts as long as the process. */
trace_summary *summary_create(void);

/* Takes in the bytes of the thread's next block. */
void summary_add_block(trace_summary *summary, const uint8_t *start, const uint8_t *end);

/* Writes it into about `room` bytes, at least 2,000, and gives the end. Channels that do not fit
 * are written as unknown. */
uint8_t *summary_put(const trace_summary *summary, uint8_t *at, size_t room);

#endif
