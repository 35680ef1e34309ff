/* The events of many threads as one stream, in the order of their `entered`. It holds one event and
 * one small buffer for each thread. */
#ifndef MPITAP_CLI_TRACE_MERGE_H
#define MPITAP_CLI_TRACE_MERGE_H

#include "cli/support/rank_list.h"
#include "cli/trace/decode.h"

typedef struct merge merge;

/* Merges the threads of `ranks`, or of all if that is NULL or empty. `bar`, which may be NULL,
 * advances by the bytes read, of merge_bytes in all. */
merge *merge_start(const timeline *line, const rank_list *ranks, struct progress *bar);
uint64_t merge_bytes(const timeline *line, const rank_list *ranks);

static inline bool ranks_select(const rank_list *ranks, int rank) {
  return !ranks || ranks->count == 0 || rank_list_contains(ranks, rank);
}

/* Lets a process with one thread go on for a few events out of turn, where that changes nothing in
 * the matching. Those are marked `ahead`. With many ranks this is much faster, since each change of
 * rank misses the cache. */
void merge_allow_running_ahead(merge *stream);

/* NULL at the end. The event lasts until the next call. */
const trace_event *merge_next(merge *stream);

/* Adds a warning to the run for the damage that was met, and frees the stream. */
void merge_end(merge *stream);

#endif
