/* Pairs each send with its receive, and gathers the calls of each collective, from a merged stream
 * of events. It goes by MPI's rules of order, not by the clocks, and where the order is not certain
 * it counts a message instead of pairing it. Its memory follows the messages in flight. */
#ifndef MPITAP_CLI_TRACE_MATCH_H
#define MPITAP_CLI_TRACE_MATCH_H

#include "cli/trace/transfer.h"

/* `ranks` are those of the merge. */
matcher *matcher_start(const timeline *line, const rank_list *ranks, match_observer observer);

/* Keeps a call, so that the observer can fill in its note before matcher_feed. */
held_call *matcher_hold(matcher *matching, const trace_event *event);

/* Takes every event of the merge. `call` is from matcher_hold, and passes to the matcher; if it is
 * NULL, a call with details is held here. */
void matcher_feed(matcher *matching, const trace_event *event, held_call *call);

/* Settles what is still open, releases every call, and frees the matcher. `free_note`, if not NULL,
 * is called once for each note that was ever used. */
match_counts matcher_end(matcher *matching, void (*free_note)(void *note));

#endif
