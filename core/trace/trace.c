#include "core/trace/trace.h"

#include "core/trace/control.h"
#include "core/trace/summary.h"

enum { POLLS_STRIDE = 8 + sizeof(trace_polls), MOST_POLL_SITES = 16 };

static void write_nowhere(trace_writer *trace) {
  trace->start = trace->nowhere;
  trace->cursor = trace->nowhere + 1;
  trace->limit = trace->nowhere;
  trace->used = &trace->nowhere_used;
}

void trace_prepare(trace_writer *trace, uint32_t thread) {
  trace->blocks.thread = thread;
  write_nowhere(trace);
}

static uint8_t *true_limit(const trace_writer *trace) {
  if (trace->start == trace->nowhere) return trace->start;
  return (uint8_t *)trace->blocks.block + trace->blocks.block->size - TRACE_SLACK;
}

static void start_block(trace_writer *trace, block_header *block) {
  trace->start = (uint8_t *)(block + 1);
  trace->used = &block->used;
  trace->last = (envelope){0};
  trace->cursor = PUT_EXTENSION(trace->start, EXTENSION_BLOCK_START, trace->time, trace->requests);
  if (trace->summary) trace->cursor = summary_put(trace->summary, trace->cursor, block->size / 2);
  trace_commit(trace, trace->cursor);
}

/* False if there is no memory for that. */
static bool summarise_block(trace_writer *trace) {
  KEEP_ERRNO;
  if (trace->start == trace->nowhere || !trace_keeps_last()) return true;
  if (!trace->summary) trace->summary = summary_create();
  if (trace->summary) summary_add_block(trace->summary, trace->start, trace->cursor);
  if (!trace->summary) store_mark_loss(LOST_MEMORY, 0);
  return trace->summary;
}

uint8_t *trace_make_room(trace_writer *trace) {
  if (trace->cursor <= true_limit(trace)) return trace->cursor;
  uint64_t began = clock_ticks();
  trace_commit(trace, trace->cursor);
  trace->polls_end = NULL;
  block_grant grant =
      summarise_block(trace) ? trace_take_budget(trace->blocks.block) : (block_grant){0};
  block_header *block = store_next_trace_block(&trace->blocks, grant.size, grant.overwrites);
  if (!block) {
    trace_stop();
    write_nowhere(trace);
    return trace->cursor;
  }
  start_block(trace, block);
  trace->limit = NULL;
  if (!trace->own_began) trace->own_began = began;
  trace->own_ended = clock_ticks();
  process_add_own_ticks(ticks_between(began, trace->own_ended));
  return trace->cursor;
}

void trace_numbers(trace_writer *trace, trace_operation operation, const uint64_t *numbers,
                   int count) {
  uint8_t *at = trace_room(trace);
  *at++ = (uint8_t)(operation << 4);
  for (int index = 0; index < count; index++) at = put_number(at, numbers[index]);
  trace_commit(trace, at);
}

/* Moves the trace's time forward to `ticks`, and returns by how much. Make room first: a new block
 * begins with the time. */
static uint64_t advance(trace_writer *trace, uint64_t ticks) {
  uint64_t gap = ticks_between(trace->time, ticks);
  trace->time += gap;
  return gap;
}

void trace_own(trace_writer *trace, uint64_t began, uint64_t ended) {
  uint8_t *at = trace_room(trace);
  *at = TRACE_OWN << 4;
  at = put_number(at + 1, advance(trace, began));
  trace_commit(trace, put_number(at, advance(trace, ended)));
}

/* Room is made after a call has ended but before it is written, so its time has to wait. */
static void write_own_time(trace_writer *trace) {
  if (likely(!trace->own_began)) return;
  uint64_t began = trace->own_began;
  trace->own_began = 0;
  trace->limit = true_limit(trace);
  trace_own(trace, began, trace->own_ended);
}

void trace_instant(trace_writer *trace, trace_operation operation, uint32_t id, uint64_t ticks) {
  uint8_t *at = trace_room(trace);
  *at++ = (uint8_t)(operation << 4);
  if (id != NO_ID) at = put_number(at, id);
  trace_commit(trace, put_number(at, advance(trace, ticks)));
  write_own_time(trace);
}

void trace_long_call(trace_writer *trace, uint32_t site, uint64_t entered, uint64_t left) {
  if (site == NO_ID) {
    trace_instant(trace, TRACE_QUIET, NO_ID, left);
    return;
  }
  uint8_t *at = trace_room(trace);
  *at = TRACE_CALL << 4;
  at = put_number(put_number(at + 1, site), advance(trace, entered));
  trace_commit(trace, put_number(at, advance(trace, left)));
  write_own_time(trace);
}

void trace_other_poll(trace_writer *trace, uint32_t site, uint64_t entered, uint64_t left,
                      uint64_t ticks) {
  if (site == NO_ID) return;
  if (trace->cursor == trace->polls_end) {
    for (uint8_t *at = trace->polls_start; at < trace->polls_end; at += POLLS_STRIDE) {
      if (add_poll((trace_polls *)at, site, left, ticks)) return;
    }
  }
  uint8_t *at = trace_room(trace);
  bool same_run =
      at == trace->polls_end && at - trace->polls_start < (ptrdiff_t)MOST_POLL_SITES * POLLS_STRIDE;
  while ((uintptr_t)(at + 1) % 8 != 0) *at++ = TRACE_PADDING;
  *at++ = TRACE_POLLS << 4;
  *(trace_polls *)at = (trace_polls){site, 1, entered, left, ticks};
  if (!same_run) trace->polls_start = at;
  trace->polls_end = at + sizeof(trace_polls);
  trace_commit(trace, trace->polls_end);
  write_own_time(trace);
}

uint8_t *trace_changed_envelope(trace_writer *trace, trace_message kind, uint32_t communicator,
                                int32_t peer, int32_t tag, uint64_t bytes) {
  const envelope message = {communicator, peer, tag, bytes};
  envelope *last = &trace->last;
  uint8_t *first = trace_room(trace), *at = first + 1;
  unsigned flags = (message.communicator != last->communicator ? ENVELOPE_COMMUNICATOR : 0) |
                   (message.peer != last->peer ? ENVELOPE_PEER : 0) |
                   (message.tag != last->tag ? ENVELOPE_TAG : 0) |
                   (message.bytes != last->bytes ? ENVELOPE_BYTES : 0);
  *first = (uint8_t)(flags << 4 | kind << 1);
  if (flags & ENVELOPE_COMMUNICATOR) at = put_number(at, message.communicator);
  if (flags & ENVELOPE_PEER) at = put_number(at, zigzag(message.peer));
  if (flags & ENVELOPE_TAG) at = put_number(at, zigzag(message.tag));
  if (flags & ENVELOPE_BYTES) at = put_number(at, message.bytes);
  *last = message;
  return at;
}
