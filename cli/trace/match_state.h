/* What the three parts of the matcher share: requests in match.c, channels.c and collectives.c. */
#ifndef MPITAP_CLI_TRACE_MATCH_STATE_H
#define MPITAP_CLI_TRACE_MATCH_STATE_H

#include "cli/trace/linked_table.h"
#include "cli/trace/pool.h"
#include "cli/trace/transfer.h"

/* How much may wait, in one channel or communicator, for a rank that has recording off. Nearly all
 * of it will turn out to have no traced partner, so the oldest is given up to bound the memory. */
enum { MOST_WAITING_FOR_SILENT = 1024 };

typedef enum part_role { ROLE_SEND, ROLE_RECEIVE, ROLE_PROBE, ROLE_COLLECTIVE } part_role;

/* A transfer on its way through the matcher. It lives while it is `requested` or `queued`. */
typedef struct part {
  table_link link; /* in its process's requests */
  transfer transfer;
  part_role role;
  bool requested; /* its request is open */
  bool queued;    /* in a channel, a list of wildcards or a collective */
  bool counted;   /* traced, so it must show in the counts, as matched or not */
  bool paired;
  bool cancel_asked;
  bool wildcard;           /* its channel is not known yet */
  bool doubtful;           /* it may or may not have taken a turn, or in an unknown channel */
  bool unpairable;         /* it only takes its turns */
  unmatched_reason reason; /* if it is not paired */
  uint64_t turns;          /* 1, or for skipped messages, their number */

  /* When it took its turn: the order of the events, and the span of the call. */
  uint64_t order;
  const trace_thread *thread;
  trace_time entered, left;
  trace_time completed_at; /* of a receive */

  struct part *previous, *next;
  union {
    struct channel *channel; /* the one it is in; for a wildcard, the first that it blocks */
    struct collective *collective;
  };
} part;

typedef struct part_queue {
  part *first, *last;
  size_t count;
} part_queue;

/* Turns that a thread may have taken, but that its trace does not show. They put in doubt the parts
 * between two times. */
typedef struct unseen_turns {
  trace_time from, until;
  unmatched_reason reason;
  bool sends, receives;
  int32_t first_tag, last_tag;
  const trace_membership *membership; /* or NULL for any */
} unseen_turns;

typedef struct process_matching {
  linked_table requests;
  linked_table
      channels;        /* to it. One table for all would be reached at random, and miss the cache */
  size_t threads_left; /* 0 once its trace has ended */
  bool selected;
  bool listening;      /* its trace has begun, and recording is on */
  bool awaits_summary; /* the start of its trace was overwritten, and the stream is still there */
  bool polling;        /* its last calls were failed polls */
  bool threaded;       /* its turns may be out of order: it has several threads, or `unseen` ones */
  VECTOR(unseen_turns) unseen;
} process_matching;

typedef struct membership_matching {
  part_queue wildcards;   /* posted receives whose channel is not known, in order */
  uint64_t next_sequence; /* beyond the last collective that it entered */
} membership_matching;

struct matcher {
  const timeline *line;
  match_observer observer;
  match_counts counts;
  trace_time now; /* every event before this has been fed */
  uint64_t next_order;
  size_t since_sweep;
  process_matching *processes;
  membership_matching *memberships;
  pool calls, parts;

  size_t channel_count, channel_limit; /* at the limit, the empty ones are dropped */
  VECTOR(struct channel *) delayed;    /* those that only wait for time to pass */

  linked_table collectives;
  struct collective_queue *open_collectives; /* by communicator */
  pool spare_collectives;
};

static inline process_matching *matching_of(const matcher *matching, const trace_process *process) {
  return &matching->processes[process->id];
}

static inline void release(matcher *matching, held_call *call) {
  if (!call || --call->holds) return;
  if (matching->observer.released) matching->observer.released(matching->observer.context, call);
  pool_give(&matching->calls, call);
}

static inline void retire(matcher *matching, part *done) {
  match_counts *counts = &matching->counts;
  if (done->counted && !done->paired) {
    if (done->role == ROLE_COLLECTIVE) {
      counts->unmatched_collective_calls++;
    } else {
      ++*(done->role == ROLE_SEND ? &counts->unmatched_sends : &counts->unmatched_receives);
      counts->unmatched[done->reason]++;
    }
  }
  pool_give(&matching->parts, done);
}

/* Lets go of a part that has left its queue, or never had one. */
static inline void part_dequeued(matcher *matching, part *done) {
  release(matching, done->transfer.started);
  release(matching, done->transfer.finished);
  done->queued = false;
  if (!done->requested) retire(matching, done);
}

/* A send, receive or probe takes its turn. It has a known communicator, and is `queued`. */
void channels_add(matcher *matching, part *added);
/* A queued part's request has ended; a wildcard now has its real envelope, or is `doubtful`. */
void channels_update(matcher *matching, part *ended);
void channels_cancel(matcher *matching, part *cancelled);
/* Goes on with the channels that waited for time to pass. */
void channels_sweep(matcher *matching);
void channels_end(matcher *matching);

void collectives_start(matcher *matching);
void collectives_add(matcher *matching, part *added, uint64_t sequence);
/* A queued part's request has ended. */
void collectives_update(matcher *matching, part *ended);
void collectives_end(matcher *matching);

#endif
