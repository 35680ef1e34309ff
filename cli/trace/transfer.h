/* What the matcher of match.h finds, and tells its observer. */
#ifndef MPITAP_CLI_TRACE_TRANSFER_H
#define MPITAP_CLI_TRACE_TRANSFER_H

#include "cli/trace/match_counts.h"
#include "cli/trace/merge.h"

typedef struct matcher matcher;

/* A call, kept for as long as it takes part in something that is not matched yet. */
typedef struct held_call {
  const trace_thread *thread;
  const trace_site *site;
  trace_time entered, left;
  size_t holds;
  uint64_t note[]; /* the observer's: zero at first, and as it was left when a call is reused */
} held_call;

/* One rank's part in a message or a collective. */
typedef struct transfer {
  /* Both are one call, but for a request or a matched probe. `finished` is NULL for a send or a
   * collective whose end is not traced, and for a send whose wait begins after that of its receive.
   */
  held_call *started, *finished;
  const trace_membership *membership;
  int32_t peer, tag; /* for a collective, its root and its operation */
  uint64_t bytes, bytes_received;
} transfer;

/* Who must wait for whom in a collective. */
typedef enum collective_shape {
  SHAPE_NONE,
  SHAPE_ALL_TO_ALL,
  SHAPE_ONE_TO_ALL,
  SHAPE_ALL_TO_ONE
} collective_shape;

collective_shape shape_of_operation(int32_t operation);

/* The part of the root among those of a collective, or NULL. */
const transfer *collective_root(const transfer *const *parts, size_t count);

static inline int transfer_rank(const transfer *part) {
  return part->started->thread->process->rank;
}

/* A matched probe waits for the message, but only the receive after it lets the sender go. */
static inline bool posted_by_probe(const transfer *receive) {
  function_kind kind = receive->started->site->kind;
  return kind == FUNCTION_PROBE || kind == FUNCTION_POLL;
}

/* Any function may be NULL. The arguments last for the call. */
typedef struct match_observer {
  void *context;
  size_t note_size;
  void (*message)(void *context, const transfer *send, const transfer *receive);
  void (*probed)(void *context, const transfer *send, const transfer *probe);
  /* The parts go by the time of their start. If not `whole`, some members are missing. */
  void (*collective)(void *context, const transfer *const *parts, size_t count, bool whole);
  /* Nothing more will be said about this call. */
  void (*released)(void *context, held_call *call);
  bool across_clocks_only; /* messages within a node may be passed over, as if not traced */
} match_observer;

#endif
