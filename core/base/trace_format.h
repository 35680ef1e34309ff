/* The events of a trace, which the recorder and the reader share.
 *
 * A thread's trace is the used bytes of its BLOCK_TRACE blocks, in sequence. No operation straddles
 * two blocks. Numbers are LEB128, and those marked (s) are zigzag-coded first. A `gap` is the ticks
 * since the last time that a gap or a duration reached; that time starts at 0.
 *
 * "Details" come before the call that they belong to. Details at the very end, with no call after
 * them, are void. The first byte of an operation is one of:
 *
 *   sssssss1  a short call, 4 bytes as one integer: 1 bit, site 7, gap 12, duration 12
 *   ffffmmm0  with m > 0: a detail of kind trace_message. Its envelope is that of the thread's last
 *             such detail (at first all 0), but for the fields in the flags f, which follow
 *   oooo0000  a trace_operation
 *
 * A thread numbers the requests that its trace starts 0, 1, ... A `request` is one number n: if n
 * is even, this thread's request (count so far - 1 - n/2); if odd, request n/2 of the thread that a
 * second number gives. Each start of a persistent request is a new request. */
#ifndef MPITAP_CORE_BASE_TRACE_FORMAT_H
#define MPITAP_CORE_BASE_TRACE_FORMAT_H

#include "core/base/format.h"

enum { SHORT_CALL_SITES = 1 << 7, SHORT_CALL_TICKS = 1 << 12 };

enum envelope_flags {
  ENVELOPE_COMMUNICATOR = 1 << 0, /* id */
  ENVELOPE_PEER = 1 << 1,         /* (s) world rank or stand-in */
  ENVELOPE_TAG = 1 << 2,          /* (s) */
  ENVELOPE_BYTES = 1 << 3
};

/* Calls with MPI_PROC_NULL, and calls that failed, have none of these. */
typedef enum trace_message {
  TRACE_SEND = 1,
  TRACE_ISEND,   /* starts a request */
  TRACE_RECEIVE, /* posted and completed by this call */
  TRACE_POST, /* starts a request; may have wildcards; bytes mean nothing. Also a matched probe */
  TRACE_RECEIVED, /* then: request. Completes a TRACE_POST, with what really arrived */
  /* Peer is the root or RANK_NONE, tag the collective_operation, bytes those sent. Then: bytes
   * received; and a sequence, which is the same on all members and unique in the communicator. It
   * is the count of earlier collectives, but see PERSISTENT_SEQUENCE. */
  TRACE_COLLECTIVE,
  TRACE_ICOLLECTIVE /* the same, and starts a request */
} trace_message;

typedef enum trace_operation {
  TRACE_PADDING,
  TRACE_CALL,   /* site, gap, duration */
  TRACE_POLLS,  /* a trace_polls, 8-aligned within the block. It does not move the time */
  TRACE_ENTER,  /* region, gap */
  TRACE_LEAVE,  /* region, gap. Enters and leaves nest; one may enter late, as tracing starts */
  TRACE_MARK,   /* name, gap */
  TRACE_OWN,    /* gap, duration: mpitap was writing or making space */
  TRACE_PAUSE,  /* gap: this thread turned recording off, for the whole process */
  TRACE_RESUME, /* gap */
  /* gap: stands in for the call, after details that only keep the matching in step. Those make no
   * wait states, and what they start or complete has no time: count it, and do not pair it. */
  TRACE_QUIET,
  /* The next four are details. */
  TRACE_DONE, /* request, request_outcome */
  /* direction (0 sent, 1 received), communicator, peer (s), tag (s), count: messages that took
   * their turn here but are not in the trace. With a wildcard, their channel is not known. */
  TRACE_SKIPPED,
  TRACE_PROBED,   /* communicator, peer (s), tag (s): what a blocking MPI_Probe found */
  TRACE_TRANSFER, /* bytes sent, bytes received: one-sided and file calls */
  /* A trace_extension; the size of the rest, at most MOST_EXTENSION_BYTES; and the rest. A reader
   * skips a kind that it does not know, and what follows the numbers that it knows. So a new kind
   * must not move the time, start a request or change the envelope. */
  TRACE_EXTENSION
} trace_operation;

enum { MOST_EXTENSION_BYTES = 64 };

typedef enum trace_extension {
  /* The time, and the count of requests so far; the envelope is all 0 again. Since version 2 it
   * begins every block, which can therefore be decoded without those before it. */
  EXTENSION_BLOCK_START,
  /* With PROCESS_KEEPS_LAST, each later block goes on with a summary of those before it. A
   * `channel` is a direction, a communicator, a peer and a tag, as in TRACE_SKIPPED. */
  EXTENSION_OPEN_REGION, /* region; the outermost comes first */
  EXTENSION_PAUSED,      /* this thread has turned recording off */
  EXTENSION_TURNS,       /* channel, count: messages that are not pending */
  EXTENSION_PENDING,     /* channel, the request's number, 1 if its cancellation was asked */
  /* A first tag and one beyond the last, whose channels' turns are unknown; and 1 if the next call
   * has details in the block before. */
  EXTENSION_SUMMARY_END
} trace_extension;

typedef enum request_outcome {
  OUTCOME_COMPLETED,    /* a send or a collective */
  OUTCOME_CANCEL_ASKED, /* MPI_Cancel; the request stays pending */
  OUTCOME_CANCELLED,    /* there was no message */
  OUTCOME_ABANDONED     /* freed or failed: it takes its turn, but its end is not seen */
} request_outcome;

/* The failed polls of one site within a run of them. It is updated in place while the run lasts.
 * Polls that alternate between sites give adjacent operations whose spans overlap. */
typedef struct trace_polls {
  uint64_t site, count;
  uint64_t first_entered_at, last_left_at;
  uint64_t ticks; /* as in its site: the program may have worked between the polls */
} trace_polls;

#endif
