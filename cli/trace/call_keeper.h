/* Chooses the calls of kept_calls.h from those of a replay, in bounded memory. Which moments matter
 * is known only after the whole trace, so one that does not fit is replayed a second time. */
#ifndef MPITAP_CLI_TRACE_CALL_KEEPER_H
#define MPITAP_CLI_TRACE_CALL_KEEPER_H

#include "cli/trace/decode.h"
#include "cli/trace/kept_calls.h"

typedef struct call_keeper call_keeper;

/* `components` has one for each process, or NO_ID to leave it out, and must outlive the keeper. */
call_keeper *keeper_start(const timeline *line, const uint32_t *components, size_t most_calls,
                          size_t most_ranks);

call_traffic traffic_of(const trace_event *event);

/* Takes each call of a replay, in any order. It fills in the rank and the remoteness. */
void keeper_add(call_keeper *keeper, const trace_thread *thread, kept_call call);

/* Names a moment that matters. The longest waits do so by themselves. */
void keeper_add_moment(call_keeper *keeper, moment when);

/* Ends the first replay. True if the keeper has to see the calls once more. */
bool keeper_aim(call_keeper *keeper);

/* Frees `keeper`. */
kept_calls keeper_end(call_keeper *keeper);

#endif
