/* Turns the bytes of one thread's trace into events. Every number is checked: a trace that is
 * damaged ends at the damage. However it ends, the events nest and never go back in time. */
#ifndef MPITAP_CLI_TRACE_DECODE_H
#define MPITAP_CLI_TRACE_DECODE_H

#include "cli/trace/timeline.h"
#include "core/base/trace_format.h"

typedef enum detail_kind {
  DETAIL_SEND = TRACE_SEND,
  DETAIL_ISEND = TRACE_ISEND,
  DETAIL_RECEIVE = TRACE_RECEIVE,
  DETAIL_POST = TRACE_POST,
  DETAIL_RECEIVED = TRACE_RECEIVED,
  DETAIL_COLLECTIVE = TRACE_COLLECTIVE,
  DETAIL_ICOLLECTIVE = TRACE_ICOLLECTIVE,
  DETAIL_DONE,
  DETAIL_SKIPPED_SENDS,
  DETAIL_SKIPPED_RECEIVES,
  DETAIL_PROBED,
  DETAIL_TRANSFER,
  DETAIL_UNKNOWN_TURNS /* in the channels of `number` tags from `tag` on */
} detail_kind;

/* One thing that a call did. core/base/trace_format.h says which fields each kind has. */
typedef struct trace_detail {
  detail_kind kind;
  int32_t peer, tag;
  const trace_membership *membership; /* in the communicator; NULL if that is not known */
  uint64_t bytes, bytes_received;
  uint64_t number;  /* a collective's sequence, a count of skipped messages, or a request_outcome */
  uint64_t request; /* started or ended here; unique in the process */
} trace_detail;

typedef enum event_kind {
  EVENT_CALL,
  EVENT_POLLS,
  EVENT_QUIET, /* only details, which keep the matching in step */
  EVENT_ENTER,
  EVENT_LEAVE,
  EVENT_MARK,
  EVENT_OWN,
  EVENT_PAUSE,
  EVENT_RESUME,
  EVENT_END /* the last of every thread: nothing is known of it after this time */
} event_kind;

typedef struct trace_event {
  event_kind kind;
  const trace_thread *thread;
  trace_time entered, left;
  const trace_site *site; /* of a call or of polls */
  uint32_t region;        /* the one entered or left */
  uint32_t region_after;  /* the innermost that is open after this event, or NO_ID */
  /* A call or region that was still open where the trace ends; an end that came too early; or an
   * EVENT_QUIET after which the thread may have had messages that the trace lacks. */
  bool unfinished;
  bool summary; /* it stands for the blocks that were overwritten */
  bool ahead;   /* of its turn in a merge: other threads may have earlier events to come */
  /* Failed polls, and the part of their span that was spent in them. Sites whose polls alternate
   * share their common span, one after another. */
  uint64_t polls;
  trace_time polling;
  const char *mark;
  const trace_detail *details;
  size_t detail_count;
} trace_event;

/* Whether a call of this kind may start or take a message, or cancel one. */
static inline bool may_take_turn(function_kind kind) {
  return (kind >= FUNCTION_SEND && kind <= FUNCTION_START) || kind == FUNCTION_POLL ||
         kind == FUNCTION_OTHER;
}

/* Whether an event shows that its process is recording. */
static inline bool shows_recording(const trace_event *event) {
  return event->kind <= EVENT_POLLS || event->kind == EVENT_RESUME;
}

typedef enum decoder_stage {
  STAGE_SUMMARY,
  STAGE_BYTES,
  STAGE_OPEN_CALL,
  STAGE_CLOSING,
  STAGE_OVER
} decoder_stage;

typedef struct open_region {
  uint32_t id;        /* the thread's own */
  uint32_t enclosing; /* `region_after` before it was entered */
  bool shown;         /* it is a region, and not void */
} open_region;

typedef struct decoder {
  trace_event event;
  bool damaged; /* the trace ended early, at something that makes no sense */
  bool ended;   /* decoder_next has returned false */

  /* The rest is private. */
  decoder_stage stage;
  bool cut_short, paused;
  bool call_is_partial; /* some details of the next one were overwritten */
  uint8_t *buffer;
  size_t buffer_size;
  const uint8_t *at, *end, *refill_at;
  size_t block, block_read; /* the buffer ends `block_read` bytes into that block */
  /* Of the thread, kept at hand: with many threads, each pointer that is followed misses the cache.
   */
  const trace_clock *clock;
  const trace_site *const *sites;
  uint32_t site_count, thread_number;
  struct progress *bar;
  uint64_t ticks, most_ticks, void_before, requests;
  uint64_t skipped_extension; /* the last kind */
  trace_detail envelope;
  VECTOR(trace_detail) details;
  VECTOR(trace_polls) polls; /* adjacent ones, which are given out from `next_polls` on */
  size_t next_polls;
  VECTOR(open_region) open_regions;
} decoder;

enum { LEAST_DECODER_BUFFER = 256 };

/* Reads up to `buffer_size` bytes of the file at a time, and counts them on `bar`, if any. */
void decoder_start(decoder *reader, const trace_thread *thread, size_t buffer_size,
                   struct progress *bar);
void decoder_free(decoder *reader);

/* Replaces `reader->event` with the next. False after EVENT_END. */
bool decoder_next(decoder *reader);

/* Starts to load what decoder_next will need. */
static inline void decoder_prefetch(const decoder *reader) {
  __builtin_prefetch(reader->at);
  __builtin_prefetch(reader->at + 64);
  __builtin_prefetch(reader->details.items);
  __builtin_prefetch(reader->open_regions.items);
  __builtin_prefetch(reader->sites);
}

#endif
