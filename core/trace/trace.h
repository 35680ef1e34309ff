/* Writes a thread's trace, as core/base/trace_format.h lays it out. The caller checks `tracing` or
 * `counting` first. When the trace has stopped, what is written goes nowhere. */
#ifndef MPITAP_CORE_TRACE_TRACE_H
#define MPITAP_CORE_TRACE_TRACE_H

#include <string.h>

#include "core/base/clock.h"
#include "core/base/trace_format.h"
#include "core/store/store.h"
#include "core/trace/number.h"

enum { TRACE_SLACK = 96 };

typedef struct envelope {
  uint32_t communicator;
  int32_t peer, tag;
  uint64_t bytes;
} envelope;

typedef struct trace_writer {
  uint8_t *cursor, *limit; /* at or before `limit`, any one operation fits */
  uint8_t *start;
  uint32_t *used;
  uint64_t time;
  envelope last;
  uint64_t requests;
  uint8_t *polls_start, *polls_end; /* a run of polls lasts while `cursor` is at its end */
  uint64_t own_began, own_ended;    /* time spent making room, not yet in the trace */
  arena blocks;
  struct trace_summary *summary; /* of the full blocks, if the oldest may be overwritten */
  uint32_t nowhere_used;
  _Alignas(8) uint8_t nowhere[2 * TRACE_SLACK]; /* takes what is written after the trace stopped */
} trace_writer;

void trace_prepare(trace_writer *trace, uint32_t thread);

COLD uint8_t *trace_make_room(trace_writer *trace);

INLINE uint8_t *trace_room(trace_writer *trace) {
  uint8_t *at = trace->cursor;
  return likely(at <= trace->limit) ? at : trace_make_room(trace);
}

INLINE void trace_commit(trace_writer *trace, uint8_t *end) {
  trace->cursor = end;
  PUBLISH(*trace->used, (uint32_t)(end - trace->start));
}

/* An operation that is only numbers. */
void trace_numbers(trace_writer *trace, trace_operation operation, const uint64_t *numbers,
                   int count);
#define TRACE_NUMBERS(trace, operation, ...)                       \
  trace_numbers(trace, operation, (const uint64_t[]){__VA_ARGS__}, \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

/* An operation with an id, unless that is NO_ID, and a gap. */
void trace_instant(trace_writer *trace, trace_operation operation, uint32_t id, uint64_t ticks);

void trace_own(trace_writer *trace, uint64_t began, uint64_t ended);
void trace_long_call(trace_writer *trace, uint32_t site, uint64_t entered, uint64_t left);
void trace_other_poll(trace_writer *trace, uint32_t site, uint64_t entered, uint64_t left,
                      uint64_t ticks);

/* Making room moves `limit` out of reach until its time is in the trace, which the long form sees
 * to. So this is all that a call has to check. */
INLINE void trace_call(trace_writer *trace, uint32_t site, uint64_t entered, uint64_t left) {
  uint64_t gap = entered - trace->time, duration = left - entered;
  uint8_t *at = trace->cursor;
  if (unlikely((gap | duration) >= SHORT_CALL_TICKS || site >= SHORT_CALL_SITES ||
               at > trace->limit)) {
    trace_long_call(trace, site, entered, left);
    return;
  }
  uint32_t word = 1 | site << 1 | (uint32_t)gap << 8 | (uint32_t)duration << 20;
  trace->time = left;
  memcpy(at, &word, sizeof word);
  trace_commit(trace, at + sizeof word);
}

/* False if `polls` are those of another site. */
INLINE bool add_poll(trace_polls *polls, uint32_t site, uint64_t left, uint64_t ticks) {
  if (unlikely(polls->site != site)) return false;
  polls->last_left_at = left;
  polls->ticks += ticks;
  polls->count++;
  return true;
}

INLINE void trace_failed_poll(trace_writer *trace, uint32_t site, uint64_t entered, uint64_t left,
                              uint64_t ticks) {
  if (likely(trace->cursor == trace->polls_end)) {
    if (add_poll((trace_polls *)trace->polls_end - 1, site, left, ticks)) return;
  }
  trace_other_poll(trace, site, entered, left, ticks);
}

/* Its members come in registers. A struct would go through memory in pieces of other sizes than it
 * is read in, which stalls the processor. */
uint8_t *trace_changed_envelope(trace_writer *trace, trace_message kind, uint32_t communicator,
                                int32_t peer, int32_t tag, uint64_t bytes);

/* Starts a detail. Append what its kind adds, and store the end in `cursor`. The call that follows
 * commits it. */
INLINE uint8_t *trace_envelope(trace_writer *trace, trace_message kind, envelope message) {
  const envelope *last = &trace->last;
  uint8_t *at = trace->cursor;
  if (unlikely(at > trace->limit || message.communicator != last->communicator ||
               message.peer != last->peer || message.tag != last->tag ||
               message.bytes != last->bytes))
    return trace_changed_envelope(trace, kind, message.communicator, message.peer, message.tag,
                                  message.bytes);
  *at = (uint8_t)(kind << 1);
  return at + 1;
}

/* A request as the trace knows it. */
typedef struct traced_request {
  uint64_t serial;
  uint32_t thread; /* NO_ID if it is not in the trace */
} traced_request;

INLINE traced_request trace_new_request(trace_writer *trace) {
  return (traced_request){trace->requests++, trace->blocks.thread};
}

INLINE uint8_t *put_request(const trace_writer *trace, uint8_t *at, traced_request request) {
  if (likely(request.thread == trace->blocks.thread))
    return put_number(at, (trace->requests - 1 - request.serial) << 1);
  return put_number(put_number(at, request.serial << 1 | 1), request.thread);
}

INLINE void trace_done(trace_writer *trace, traced_request request, request_outcome outcome) {
  uint8_t *at = trace_room(trace);
  *at = TRACE_DONE << 4;
  at = put_request(trace, at + 1, request);
  *at = (uint8_t)outcome;
  trace->cursor = at + 1;
}

#endif
