#include "core/trace/summary.h"

#include <stdbool.h>
#include <string.h>

#include "core/base/map.h"
#include "core/base/trace_format.h"
#include "core/trace/number.h"

enum { MOST_DEPTH = 256, MOST_CHANNELS = 4096, MOST_PENDING = 4096, SLOTS = 2 * MOST_CHANNELS };

/* The peer and the tag are zigzag-coded, as in the trace. */
typedef struct channel {
  uint32_t receives, communicator, peer, tag;
} channel;

typedef struct channel_turns {
  channel which;
  uint64_t count;
} channel_turns;

/* It has taken no turn in the summary yet: it may still be cancelled, or be a wildcard. */
typedef struct pending_request {
  uint64_t serial;
  channel which;
  bool cancel_asked, ended;
} pending_request;

typedef struct tag_range {
  uint32_t first, end;
} tag_range;

struct trace_summary {
  const uint8_t *at; /* within the block that is being read */
  channel envelope;
  uint64_t requests;
  bool paused;
  bool within_call;  /* the last operation was a detail */
  tag_range unknown; /* channels with these tags have had turns that are not counted */
  uint32_t depth, channel_count, pending_count;
  uint32_t regions[MOST_DEPTH];
  uint16_t slots[SLOTS]; /* a hash table of 1 + an index into `channels` */
  channel_turns channels[MOST_CHANNELS];
  pending_request pending[MOST_PENDING]; /* by serial */
};

trace_summary *summary_create(void) { return pages_allocate(sizeof(trace_summary)); }

/* ---- Turns ---- */

static void add_unknown(tag_range *range, uint32_t coded_tag) {
  tag_range tags = coded_tag & 1 ? (tag_range){0, UINT32_C(1) << 31}
                                 : (tag_range){coded_tag / 2, coded_tag / 2 + 1};
  if (!range->end || tags.first < range->first) range->first = tags.first;
  if (tags.end > range->end) range->end = tags.end;
}

static bool is_wildcard(channel which) {
  return which.receives && (which.peer == zigzag(RANK_ANY) || which.tag == zigzag(TAG_ANY));
}

static void add_turns(trace_summary *summary, channel which, uint64_t count) {
  uint64_t hash = hash_add((uint64_t)which.communicator << 1 | which.receives,
                           (uint64_t)which.peer << 32 | which.tag);
  uint16_t *slot = &summary->slots[hash % SLOTS];
  while (*slot && memcmp(&summary->channels[*slot - 1].which, &which, sizeof which) != 0)
    slot = slot + 1 < summary->slots + SLOTS ? slot + 1 : summary->slots;
  if (is_wildcard(which) || (!*slot && summary->channel_count == MOST_CHANNELS)) {
    add_unknown(&summary->unknown, which.tag);
    return;
  }
  if (!*slot) *slot = (uint16_t)++summary->channel_count;
  summary->channels[*slot - 1].which = which;
  summary->channels[*slot - 1].count += count;
}

/* ---- Requests ---- */

static uint64_t take_number(trace_summary *summary) {
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint8_t byte = *summary->at++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80) return number;
  }
}

static void forget_ended(trace_summary *summary) {
  uint32_t kept = 0;
  for (uint32_t index = 0; index < summary->pending_count; index++) {
    if (!summary->pending[index].ended) summary->pending[kept++] = summary->pending[index];
  }
  summary->pending_count = kept;
}

static void start_request(trace_summary *summary, channel which) {
  if (summary->pending_count == MOST_PENDING) forget_ended(summary);
  if (summary->pending_count == MOST_PENDING) {
    /* Half are given up, so that the next start does not have to search for room again. */
    for (; summary->pending_count > MOST_PENDING / 2; summary->pending_count--)
      add_unknown(&summary->unknown, summary->pending[summary->pending_count - 1].which.tag);
  }
  summary->pending[summary->pending_count++] =
      (pending_request){summary->requests++, which, false, false};
}

/* Null for a collective, or a request that was given up. One of another thread stays pending in
 * that thread's summary, so nothing is known of its turn. */
static pending_request *take_request(trace_summary *summary) {
  uint64_t coded = take_number(summary), serial = summary->requests - 1 - coded / 2;
  if (coded & 1) {
    take_number(summary);
    add_unknown(&summary->unknown, (uint32_t)zigzag(TAG_ANY));
    return NULL;
  }
  pending_request *low = summary->pending, *end = low + summary->pending_count;
  for (pending_request *high = end; low < high;) {
    pending_request *middle = low + (high - low) / 2;
    if (middle->serial < serial)
      low = middle + 1;
    else
      high = middle;
  }
  return low < end && low->serial == serial && !low->ended ? low : NULL;
}

static void end_request(trace_summary *summary, pending_request *request, uint64_t outcome) {
  if (!request) return;
  request->cancel_asked |= outcome == OUTCOME_CANCEL_ASKED;
  request->ended = outcome != OUTCOME_CANCEL_ASKED;
  if (outcome == OUTCOME_ABANDONED && request->cancel_asked)
    add_unknown(&summary->unknown, request->which.tag);
  else if (outcome == OUTCOME_ABANDONED || outcome == OUTCOME_COMPLETED)
    add_turns(summary, request->which, 1);
}

/* ---- Operations ---- */

static void skip_numbers(trace_summary *summary, unsigned count) {
  while (count-- > 0) take_number(summary);
}

static void add_message(trace_summary *summary, trace_message kind, unsigned flags) {
  channel *envelope = &summary->envelope;
  if (flags & ENVELOPE_COMMUNICATOR) envelope->communicator = (uint32_t)take_number(summary);
  if (flags & ENVELOPE_PEER) envelope->peer = (uint32_t)take_number(summary);
  if (flags & ENVELOPE_TAG) envelope->tag = (uint32_t)take_number(summary);
  if (flags & ENVELOPE_BYTES) take_number(summary);
  envelope->receives = kind != TRACE_SEND && kind != TRACE_ISEND;
  if (kind == TRACE_SEND || kind == TRACE_RECEIVE) {
    add_turns(summary, *envelope, 1);
  } else if (kind == TRACE_ISEND || kind == TRACE_POST) {
    start_request(summary, *envelope);
  } else if (kind == TRACE_RECEIVED) {
    pending_request *request = take_request(summary);
    if (request && is_wildcard(request->which)) request->which = *envelope;
    end_request(summary, request, OUTCOME_COMPLETED);
  } else {
    skip_numbers(summary, 2);
    summary->requests += kind == TRACE_ICOLLECTIVE;
  }
}

static void add_skipped(trace_summary *summary) {
  uint32_t fields[4];
  for (int index = 0; index < 4; index++) fields[index] = (uint32_t)take_number(summary);
  add_turns(summary, (channel){fields[0], fields[1], fields[2], fields[3]}, take_number(summary));
}

static void add_operation(trace_summary *summary, trace_operation operation) {
  /* Those that are left to skip once the operation has been taken in. */
  static const uint8_t numbers[16] = {
      [TRACE_CALL] = 3,   [TRACE_ENTER] = 1,   [TRACE_LEAVE] = 2,  [TRACE_MARK] = 2,
      [TRACE_OWN] = 2,    [TRACE_PAUSE] = 1,   [TRACE_RESUME] = 1, [TRACE_QUIET] = 1,
      [TRACE_PROBED] = 3, [TRACE_TRANSFER] = 2};
  if (operation == TRACE_POLLS) {
    summary->at += (0 - (uintptr_t)summary->at) % 8 + sizeof(trace_polls);
  } else if (operation == TRACE_ENTER) {
    uint32_t region = (uint32_t)take_number(summary);
    if (summary->depth++ < MOST_DEPTH) summary->regions[summary->depth - 1] = region;
  } else if (operation == TRACE_LEAVE) {
    summary->depth--;
  } else if (operation == TRACE_PAUSE || operation == TRACE_RESUME) {
    summary->paused = operation == TRACE_PAUSE;
  } else if (operation == TRACE_DONE) {
    pending_request *request = take_request(summary);
    end_request(summary, request, take_number(summary));
  } else if (operation == TRACE_SKIPPED) {
    add_skipped(summary);
  } else if (operation == TRACE_EXTENSION) {
    take_number(summary);
    uint64_t size = take_number(summary);
    summary->at += size;
  }
  skip_numbers(summary, numbers[operation]);
}

void summary_add_block(trace_summary *summary, const uint8_t *start, const uint8_t *end) {
  summary->envelope = (channel){0};
  for (summary->at = start; summary->at < end;) {
    uint8_t first = *summary->at;
    summary->at += first & 1 ? sizeof(uint32_t) : 1;
    unsigned operation = first >> 4;
    summary->within_call =
        !(first & 1) &&
        ((first & 0x0f) || (operation >= TRACE_DONE && operation <= TRACE_TRANSFER));
    if (first & 1) continue;
    if (first & 0x0f)
      add_message(summary, first >> 1 & 7, first >> 4);
    else
      add_operation(summary, operation);
  }
  forget_ended(summary);
}

/* ---- Writing ---- */

#define CHANNEL_NUMBERS(which) (which).receives, (which).communicator, (which).peer, (which).tag

uint8_t *summary_put(const trace_summary *summary, uint8_t *at, size_t room) {
  const uint8_t *end = at + room;
  tag_range unknown = summary->unknown;
  for (uint32_t depth = 0; depth < summary->depth && depth < MOST_DEPTH; depth++)
    at = PUT_EXTENSION(at, EXTENSION_OPEN_REGION, summary->regions[depth]);
  if (summary->paused) at = PUT_EXTENSION(at, EXTENSION_PAUSED, 0);
  for (const pending_request *each = summary->pending;
       each < summary->pending + summary->pending_count; each++) {
    if (at < end)
      at = PUT_EXTENSION(at, EXTENSION_PENDING, CHANNEL_NUMBERS(each->which), each->serial,
                         each->cancel_asked);
    else
      add_unknown(&unknown, each->which.tag);
  }
  for (const channel_turns *each = summary->channels;
       each < summary->channels + summary->channel_count; each++) {
    if (at < end)
      at = PUT_EXTENSION(at, EXTENSION_TURNS, CHANNEL_NUMBERS(each->which), each->count);
    else
      add_unknown(&unknown, each->which.tag);
  }
  return PUT_EXTENSION(at, EXTENSION_SUMMARY_END, unknown.first, unknown.end, summary->within_call);
}
