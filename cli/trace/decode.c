#include "cli/trace/decode.h"

#include <inttypes.h>
#include <string.h>

#include "cli/support/progress.h"

/* No operation is longer, even a damaged one. The buffer has this much room after its end, so that
 * an operation is read first and checked for having fitted afterwards. */
enum { LONGEST_OPERATION = 96, LONGEST_NUMBER = 10 };

/* A request is its number in its thread, below the number of that thread. */
enum { REQUEST_BITS = 44 };

/* Heartbeats may be missing, so a trace may run on after the last one; but not for a month. */
static const double MOST_SECONDS_UNANNOUNCED = 30 * 86400.0;

enum { MOST_ADJACENT_POLLS = 64 };

typedef enum step_result { MORE, EVENT, INVALID } step_result;

/* ---- Bytes ---- */

/* Whether the job has put another block in this one's place since the node was read. */
static bool was_overwritten(const trace_thread *thread, const trace_block *block) {
  const process_view *view = thread->process->view;
  block_header now;
  if (view->state != RANK_RUNNING || !(view->record.flags & PROCESS_KEEPS_LAST)) return false;
  if (node_read_trace(view->node, &now, sizeof now, block->offset - sizeof now) &&
      now.sequence == block->sequence && now.thread == thread->view->number)
    return false;
  run_warn(view->node->run,
           "the job overwrites its trace faster than that can be read, so part of it is missing; "
           "raise --trace-limit, or read the run when the job has stopped");
  return true;
}

/* False at the end of the trace. */
static bool refill(decoder *reader) {
  const thread_view *view = reader->event.thread->view;
  size_t kept = (size_t)(reader->end - reader->at);
  while (reader->block < view->trace.count &&
         reader->block_read == view->trace.items[reader->block].size) {
    reader->block++;
    reader->block_read = 0;
  }
  if (reader->block == view->trace.count) return false;

  const trace_block *block = &view->trace.items[reader->block];
  size_t unread = block->size - reader->block_read;
  size_t size = unread < reader->buffer_size - kept ? unread : reader->buffer_size - kept;
  memmove(reader->buffer, reader->at, kept);
  const node_file *node = reader->event.thread->process->view->node;
  if (!node_read_trace(node, reader->buffer + kept, size, block->offset + reader->block_read) ||
      was_overwritten(reader->event.thread, block)) {
    reader->cut_short = true;
    return false;
  }
  progress_advance(reader->bar, size);
  reader->block_read += size;
  reader->at = reader->buffer;
  reader->end = reader->buffer + kept + size;
  reader->refill_at = size == unread ? reader->end : reader->end - LONGEST_OPERATION;
  return true;
}

static uint64_t long_number(decoder *reader) {
  uint64_t value = 0;
  for (int length = 0; length < LONGEST_NUMBER; length++) {
    uint8_t byte = *reader->at++;
    value |= (uint64_t)(byte & 0x7f) << 7 * length;
    if (byte < 0x80) return value;
  }
  reader->damaged = true;
  return 0;
}

static inline uint64_t number(decoder *reader) {
  return *reader->at < 0x80 ? *reader->at++ : long_number(reader);
}

static inline int32_t signed_number(decoder *reader) {
  uint64_t coded = number(reader);
  if (coded > UINT32_MAX) reader->damaged = true;
  return (int32_t)((uint32_t)(coded >> 1) ^ (0 - (uint32_t)(coded & 1)));
}

/* ---- Details ---- */

static uint64_t request_of(decoder *reader, uint64_t thread, uint64_t index) {
  if (thread >> (64 - REQUEST_BITS) || index >> REQUEST_BITS) reader->damaged = true;
  return thread << REQUEST_BITS | index;
}

static uint64_t new_request(decoder *reader) {
  return request_of(reader, reader->thread_number, reader->requests++);
}

static uint64_t old_request(decoder *reader) {
  uint64_t coded = number(reader);
  if (coded & 1) return request_of(reader, number(reader), coded / 2);
  return request_of(reader, reader->thread_number, reader->requests - 1 - coded / 2);
}

static const trace_membership *membership(decoder *reader) {
  const trace_process *process = reader->event.thread->process;
  uint64_t id = number(reader);
  return id < process->view->communicators.count ? &process->memberships[id] : NULL;
}

static void read_message(decoder *reader, trace_message kind, unsigned flags) {
  trace_detail *envelope = &reader->envelope;
  if (flags & ENVELOPE_COMMUNICATOR) envelope->membership = membership(reader);
  if (flags & ENVELOPE_PEER) envelope->peer = signed_number(reader);
  if (flags & ENVELOPE_TAG) envelope->tag = signed_number(reader);
  if (flags & ENVELOPE_BYTES) envelope->bytes = number(reader);
  trace_detail *detail = VECTOR_ADD(reader->details);
  *detail = (trace_detail){(detail_kind)kind, envelope->peer, envelope->tag, envelope->membership,
                           .bytes = envelope->bytes};
  if (kind == TRACE_COLLECTIVE || kind == TRACE_ICOLLECTIVE) {
    detail->bytes_received = number(reader);
    detail->number = number(reader);
  }
  if (kind == TRACE_RECEIVED) detail->request = old_request(reader);
  if (kind == TRACE_ISEND || kind == TRACE_POST || kind == TRACE_ICOLLECTIVE)
    detail->request = new_request(reader);
}

static void read_channel(decoder *reader, trace_detail *detail) {
  detail->membership = membership(reader);
  detail->peer = signed_number(reader);
  detail->tag = signed_number(reader);
}

static step_result read_detail(decoder *reader, trace_operation operation) {
  trace_detail *detail = VECTOR_ADD(reader->details);
  *detail = (trace_detail){0};
  if (operation == TRACE_DONE) {
    detail->kind = DETAIL_DONE;
    detail->request = old_request(reader);
    detail->number = number(reader);
    return detail->number <= OUTCOME_ABANDONED ? MORE : INVALID;
  }
  if (operation == TRACE_SKIPPED) {
    uint64_t direction = number(reader);
    detail->kind = direction ? DETAIL_SKIPPED_RECEIVES : DETAIL_SKIPPED_SENDS;
    read_channel(reader, detail);
    detail->number = number(reader);
    return direction <= 1 && detail->number >> REQUEST_BITS == 0 ? MORE : INVALID;
  }
  if (operation == TRACE_PROBED) {
    detail->kind = DETAIL_PROBED;
    read_channel(reader, detail);
  } else {
    detail->kind = DETAIL_TRANSFER;
    detail->bytes = number(reader);
    detail->bytes_received = number(reader);
  }
  return MORE;
}

/* ---- Events ---- */

static inline void place_event(decoder *reader, event_kind kind, uint64_t from, uint64_t to) {
  trace_event *event = &reader->event;
  const trace_clock *clock = reader->clock;
  trace_time entered = clock_time(clock, from);
  trace_time left = to == from ? entered : clock_time(clock, to);
  event->kind = kind;
  event->entered = entered > event->left ? entered : event->left;
  event->left = left > event->entered ? left : event->entered;
}

static inline bool operation_is_whole(const decoder *reader) {
  return reader->at <= reader->end && !reader->damaged;
}

static inline bool move_time(decoder *reader, uint64_t gap, uint64_t duration) {
  uint64_t room = reader->most_ticks - reader->ticks;
  if (!operation_is_whole(reader) || gap > room || duration > room - gap) return false;
  reader->ticks += gap + duration;
  return true;
}

/* What comes before mpiP's reset is void, but its messages still take their turns. */
static inline step_result timed(decoder *reader, event_kind kind, uint64_t gap, uint64_t duration) {
  if (!move_time(reader, gap, duration)) return INVALID;
  uint64_t entered = reader->ticks - duration;
  if (entered < reader->void_before && kind != EVENT_PAUSE && kind != EVENT_RESUME) {
    if (kind != EVENT_CALL && kind != EVENT_QUIET) return MORE;
    kind = EVENT_QUIET;
  }
  place_event(reader, kind, entered, reader->ticks);
  return EVENT;
}

static inline bool set_site(decoder *reader, uint64_t site) {
  if (site >= reader->site_count) return false;
  reader->event.site = reader->sites[site];
  return true;
}

static step_result read_short_call(decoder *reader) {
  uint32_t word;
  memcpy(&word, reader->at, sizeof word);
  reader->at += sizeof word;
  if (!set_site(reader, (word >> 1) % SHORT_CALL_SITES)) return INVALID;
  return timed(reader, EVENT_CALL, (word >> 8) % SHORT_CALL_TICKS, word >> 20);
}

static step_result read_span(decoder *reader, event_kind kind) {
  uint64_t gap = number(reader);
  return timed(reader, kind, gap, number(reader));
}

static step_result read_polls(decoder *reader) {
  size_t offset = reader->block_read - (size_t)(reader->end - reader->at);
  trace_polls polls;
  reader->at += (0 - offset) % 8;
  memcpy(&polls, reader->at, sizeof polls);
  reader->at += sizeof polls;
  if (!operation_is_whole(reader) || !set_site(reader, polls.site) ||
      polls.first_entered_at > reader->most_ticks || polls.last_left_at > reader->most_ticks)
    return INVALID;
  if (polls.first_entered_at >= reader->void_before) *VECTOR_ADD(reader->polls) = polls;
  return MORE;
}

/* Gives each of the adjacent polls a piece of their common span, by its time in MPI. */
static void lay_out_polls(decoder *reader) {
  uint64_t from = reader->polls.items[0].first_entered_at, to = from;
  double total = 0, so_far = 0;
  VECTOR_EACH (polls, reader->polls) {
    to = polls->last_left_at > to ? polls->last_left_at : to;
    total += 1 + (double)polls->ticks;
  }
  uint64_t edge = from;
  VECTOR_EACH (polls, reader->polls) {
    so_far += 1 + (double)polls->ticks;
    double length = (double)(to - from) * (so_far / total);
    polls->first_entered_at = edge;
    polls->last_left_at = edge = length < (double)(to - from) ? from + (uint64_t)length : to;
  }
}

static void give_polls(decoder *reader) {
  if (reader->next_polls == 0) lay_out_polls(reader);
  trace_polls polls = reader->polls.items[reader->next_polls++];
  if (reader->next_polls == reader->polls.count) reader->next_polls = reader->polls.count = 0;
  trace_event *event = &reader->event;
  set_site(reader, polls.site);
  place_event(reader, EVENT_POLLS, polls.first_entered_at, polls.last_left_at);
  double polling = (double)polls.ticks * reader->clock->ns_per_tick;
  trace_time span = event->left - event->entered;
  event->polling = polling < (double)span ? (trace_time)polling : span;
  event->polls = polls.count;
  event->detail_count = 0;
  event->summary = false;
}

/* Whether the polls in hand go on in the next operation. */
static bool polls_go_on(decoder *reader) {
  if (reader->next_polls || reader->polls.count == MOST_ADJACENT_POLLS) return false;
  if (reader->at >= reader->refill_at && !refill(reader)) return false;
  return *reader->at == TRACE_PADDING || *reader->at == TRACE_POLLS << 4;
}

static step_result read_enter(decoder *reader, bool has_gap) {
  const trace_thread *thread = reader->event.thread;
  uint64_t id = number(reader);
  if (id >= thread->view->regions.count) return INVALID;
  step_result result = timed(reader, EVENT_ENTER, has_gap ? number(reader) : 0, 0);
  if (result == INVALID) return INVALID;
  bool shown = result == EVENT && thread->regions[id] != NO_ID;
  *VECTOR_ADD(reader->open_regions) =
      (open_region){(uint32_t)id, reader->event.region_after, shown};
  if (shown) reader->event.region = reader->event.region_after = thread->regions[id];
  return shown ? EVENT : MORE;
}

static bool close_region(decoder *reader) {
  const open_region *closed = &reader->open_regions.items[--reader->open_regions.count];
  reader->event.region = reader->event.region_after;
  reader->event.region_after = closed->enclosing;
  return closed->shown;
}

static step_result read_leave(decoder *reader) {
  uint64_t id = number(reader);
  size_t depth = reader->open_regions.count;
  bool is_open = depth > 0 && reader->open_regions.items[depth - 1].id == id;
  /* A summary leaves out the regions that are very deep. */
  if (!is_open && reader->event.thread->view->trace_starts_late)
    return move_time(reader, number(reader), 0) ? MORE : INVALID;
  if (!is_open || timed(reader, EVENT_LEAVE, number(reader), 0) == INVALID) return INVALID;
  return close_region(reader) ? EVENT : MORE;
}

static step_result read_mark(decoder *reader) {
  uint64_t id = number(reader);
  const process_view *view = reader->event.thread->process->view;
  reader->event.mark = id < NO_ID ? process_name_text(view, (uint32_t)id) : NULL;
  return reader->event.mark ? timed(reader, EVENT_MARK, number(reader), 0) : INVALID;
}

static step_result read_switch(decoder *reader, bool pause) {
  reader->paused = pause;
  return timed(reader, pause ? EVENT_PAUSE : EVENT_RESUME, number(reader), 0);
}

static void clear_envelope(decoder *reader) {
  const trace_process *process = reader->event.thread->process;
  reader->envelope = (trace_detail){
      .membership = process->view->communicators.count ? process->memberships : NULL};
}

static step_result read_block_start(decoder *reader) {
  uint64_t ticks = number(reader);
  if (ticks < reader->ticks || ticks > reader->most_ticks) return INVALID;
  reader->ticks = ticks;
  reader->requests = number(reader);
  clear_envelope(reader);
  return MORE;
}

static step_result read_summary_channel(decoder *reader, bool pending) {
  bool receives = number(reader);
  trace_detail *detail = VECTOR_ADD(reader->details);
  *detail = (trace_detail){.kind = receives ? DETAIL_SKIPPED_RECEIVES : DETAIL_SKIPPED_SENDS};
  read_channel(reader, detail);
  detail->number = number(reader);
  if (!pending) return detail->number >> REQUEST_BITS ? INVALID : MORE;
  detail->kind = receives ? DETAIL_POST : DETAIL_ISEND;
  uint64_t request = detail->request = request_of(reader, reader->thread_number, detail->number);
  if (number(reader))
    *VECTOR_ADD(reader->details) =
        (trace_detail){DETAIL_DONE, .number = OUTCOME_CANCEL_ASKED, .request = request};
  return MORE;
}

static step_result read_summary_end(decoder *reader) {
  uint64_t first = number(reader), end = number(reader);
  if (first > INT32_MAX) return INVALID;
  if (end > first)
    *VECTOR_ADD(reader->details) =
        (trace_detail){DETAIL_UNKNOWN_TURNS, .tag = (int32_t)first, .number = end - first};
  reader->stage = STAGE_BYTES;
  reader->call_is_partial = number(reader);
  return timed(reader, EVENT_QUIET, 0, 0);
}

static step_result read_summary_part(decoder *reader, uint64_t kind) {
  if (kind == EXTENSION_OPEN_REGION) return read_enter(reader, false);
  if (kind == EXTENSION_SUMMARY_END) return read_summary_end(reader);
  if (kind != EXTENSION_PAUSED) return read_summary_channel(reader, kind == EXTENSION_PENDING);
  /* Another thread may have turned recording on again. */
  reader->paused = reader->event.thread->process->thread_count == 1;
  return reader->paused ? timed(reader, EVENT_PAUSE, 0, 0) : MORE;
}

static step_result read_extension(decoder *reader) {
  uint64_t kind = number(reader), size = number(reader);
  if (size > MOST_EXTENSION_BYTES) return INVALID;
  const uint8_t *end = reader->at + size;
  step_result result = MORE;
  if (kind == EXTENSION_BLOCK_START) {
    result = read_block_start(reader);
  } else if (kind <= EXTENSION_SUMMARY_END) {
    if (reader->stage == STAGE_SUMMARY) result = read_summary_part(reader, kind);
  } else if (kind != reader->skipped_extension) {
    reader->skipped_extension = kind;
    RUN_WARN_SKIPPED(reader->event.thread->process->view->node->run,
                     "trace events of kind %" PRIu64, kind);
  }
  if (reader->at <= end && end <= reader->end) {
    reader->at = end;
    return result;
  }
  /* Nobody will see this region entered, so it must not be left. */
  if (kind == EXTENSION_OPEN_REGION && result == EVENT) close_region(reader);
  return INVALID;
}

static inline step_result read_operation(decoder *reader) {
  uint8_t first = *reader->at;
  if (first & 1) return read_short_call(reader);
  reader->at++;
  if (first & 0x0f) {
    read_message(reader, first >> 1 & 7, first >> 4);
    return MORE;
  }
  switch ((trace_operation)(first >> 4)) {
    case TRACE_PADDING: return MORE;
    case TRACE_CALL:
      return set_site(reader, number(reader)) ? read_span(reader, EVENT_CALL) : INVALID;
    case TRACE_POLLS: return read_polls(reader);
    case TRACE_ENTER: return read_enter(reader, true);
    case TRACE_LEAVE: return read_leave(reader);
    case TRACE_MARK: return read_mark(reader);
    case TRACE_OWN: return read_span(reader, EVENT_OWN);
    case TRACE_PAUSE: return read_switch(reader, true);
    case TRACE_RESUME: return read_switch(reader, false);
    case TRACE_QUIET: return timed(reader, EVENT_QUIET, number(reader), 0);
    case TRACE_DONE:
    case TRACE_SKIPPED:
    case TRACE_PROBED:
    case TRACE_TRANSFER: return read_detail(reader, first >> 4);
    case TRACE_EXTENSION: return read_extension(reader);
  }
  return INVALID;
}

/* False at the end of the bytes that make sense. */
static inline bool read_event(decoder *reader, bool in_summary) {
  step_result result = MORE;
  while (result == MORE) {
    if (reader->polls.count && !polls_go_on(reader)) {
      give_polls(reader);
      return true;
    }
    if (reader->at >= reader->refill_at && !refill(reader)) return false;
    result = in_summary && *reader->at != TRACE_EXTENSION << 4 ? INVALID : read_operation(reader);
    if (result == MORE && !operation_is_whole(reader)) result = INVALID;
  }
  if (result == INVALID) {
    /* A live trace may name a site or a region that was made after the records were read. */
    reader->damaged = reader->event.thread->process->view->state != RANK_RUNNING;
    reader->cut_short = true;
    return false;
  }
  bool takes_details = reader->event.kind == EVENT_CALL || reader->event.kind == EVENT_QUIET;
  reader->event.summary = in_summary;
  if (reader->call_is_partial && takes_details && !in_summary) {
    reader->event.kind = EVENT_QUIET;
    reader->event.summary = true;
    reader->call_is_partial = false;
  }
  reader->event.details = reader->details.items;
  reader->event.detail_count = takes_details ? reader->details.count : 0;
  if (takes_details) reader->details.count = 0;
  return true;
}

/* ---- The end ---- */

/* The last reading at which the trace would have shown what the thread did; 0 for its last event.
 */
static uint64_t seen_until(const decoder *reader) {
  const trace_thread *thread = reader->event.thread;
  const process_view *view = thread->process->view;
  if (reader->cut_short || reader->paused || thread->view->record.exited) return 0;
  if (view->record.trace_stopped_at) return view->record.trace_stopped_at;
  if (view->record.losses & (LOST_FILE_SPACE | LOST_MEMORY | LOST_TRACE_END)) return 0;
  return view->record.off_at ? view->record.off_at : view->last_known_at;
}

static bool read_open_call(decoder *reader) {
  const thread_record *record = &reader->event.thread->view->record;
  const trace_process *process = reader->event.thread->process;
  bool begun = process->view->record.setup_done_at || process_traces_setup(process);
  uint64_t until = seen_until(reader);
  if (!record->entered_at || record->entered_at < reader->ticks || record->entered_at > until ||
      !begun || !set_site(reader, record->site))
    return false;
  place_event(reader, EVENT_CALL, record->entered_at, until);
  return reader->event.unfinished = true;
}

/* Whether the thread of a process that did not finish may have sent or received after its last
 * event. Its file may be behind those of other threads, or recording was off. */
static bool lacks_last_messages(const decoder *reader) {
  const thread_view *view = reader->event.thread->view;
  const process_view *process = reader->event.thread->process->view;
  if (process->state == RANK_FINISHED) return false;
  bool communicates = false;
  for (uint32_t site = 0; site < reader->site_count; site++)
    communicates |= may_take_turn(reader->sites[site]->kind);
  return view->in_unrecorded_call || (communicates && view->record.left_at > reader->ticks);
}

static void read_ending(decoder *reader) {
  trace_event *event = &reader->event;
  event->detail_count = 0;
  event->summary = false;
  if (reader->stage <= STAGE_BYTES) {
    reader->cut_short |= reader->stage == STAGE_SUMMARY;
    reader->stage = STAGE_OPEN_CALL;
    reader->cut_short |= event->thread->view->trace_cut;
    event->unfinished = lacks_last_messages(reader);
    place_event(reader, EVENT_QUIET, reader->ticks, reader->ticks);
    if (event->unfinished) return;
  }
  if (reader->stage == STAGE_OPEN_CALL) {
    reader->stage = STAGE_CLOSING;
    if (read_open_call(reader)) return;
  }
  uint64_t until = seen_until(reader) ? seen_until(reader) : reader->ticks;
  event->unfinished = true;
  while (reader->open_regions.count) {
    place_event(reader, EVENT_LEAVE, until, until);
    if (close_region(reader)) return;
  }
  place_event(reader, EVENT_END, until, until);
  event->unfinished = reader->cut_short;
  reader->stage = STAGE_OVER;
}

bool decoder_next(decoder *reader) {
  if (reader->stage <= STAGE_BYTES && read_event(reader, reader->stage == STAGE_SUMMARY))
    return true;
  reader->ended = reader->stage == STAGE_OVER;
  if (!reader->ended) read_ending(reader);
  return !reader->ended;
}

void decoder_start(decoder *reader, const trace_thread *thread, size_t buffer_size,
                   struct progress *bar) {
  const process_view *view = thread->process->view;
  size_t largest = LEAST_DECODER_BUFFER;
  VECTOR_EACH (block, thread->view->trace) largest = block->size > largest ? block->size : largest;
  *reader = (decoder){.event = {.thread = thread, .region_after = NO_ID}, .bar = bar};
  reader->stage = thread->view->trace_starts_late ? STAGE_SUMMARY : STAGE_BYTES;
  reader->clock = thread->process->clock;
  reader->sites = thread->sites;
  reader->site_count = (uint32_t)thread->view->sites.count;
  reader->thread_number = thread->view->number;
  reader->buffer_size = buffer_size < largest ? buffer_size : largest;
  reader->buffer = allocate(reader->buffer_size + LONGEST_OPERATION, 1);
  reader->at = reader->end = reader->refill_at = reader->buffer;
  clear_envelope(reader);
  reader->void_before = view->record.discarded_at;
  double most = (double)view->last_known_at + MOST_SECONDS_UNANNOUNCED / view->seconds_per_tick;
  reader->most_ticks = most > 0 && most < 0x1p64 ? (uint64_t)most : UINT64_MAX;
}

void decoder_free(decoder *reader) {
  FREE_ALL(reader->buffer, reader->details.items, reader->polls.items, reader->open_regions.items);
}
