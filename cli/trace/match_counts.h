/* How much of a trace could be matched, and why the rest could not. */
#ifndef MPITAP_CLI_TRACE_MATCH_COUNTS_H
#define MPITAP_CLI_TRACE_MATCH_COUNTS_H

#include <stdint.h>

typedef enum unmatched_reason {
  UNMATCHED_NOT_TRACED,    /* the partner has no trace */
  UNMATCHED_RECORDING_OFF, /* a part of the message fell outside the trace */
  UNMATCHED_TRACE_ENDED,   /* the partner's trace ends without it */
  UNMATCHED_ORDER_UNKNOWN, /* threads that overlap, or a request whose end was not seen */
  UNMATCHED_COMMUNICATOR,  /* its creation was not seen */
  UNMATCHED_OVERWRITTEN,   /* a part of the message, or the count of earlier ones, was not kept */
  UNMATCHED_REASONS
} unmatched_reason;

typedef struct match_counts {
  uint64_t messages; /* pairs of a send and a receive */
  uint64_t unmatched_sends, unmatched_receives;
  uint64_t unmatched[UNMATCHED_REASONS]; /* the same sends and receives, by reason */
  uint64_t cancelled;
  uint64_t collective_calls; /* those for which all members' calls were found */
  uint64_t unmatched_collective_calls;
} match_counts;

#endif
