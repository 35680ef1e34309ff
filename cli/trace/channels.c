/* A channel is a communicator, a source, a destination and a tag. MPI gives its n-th send to its
 * n-th receive, where receives count in the order of their posting, and cancelled ones not at all.
 * So each side queues here until the turn of its first part is certain. */
#include "cli/trace/match_state.h"

enum { LEAST_CHANNEL_LIMIT = 4096 };

typedef struct channel_side {
  part_queue queue;
  process_matching *process;
  trace_time unordered_until; /* the end of the last call whose turn was not certain */
} channel_side;

typedef struct channel {
  table_link link;
  channel_side sends, receives;
  /* Turns that one side has taken with no partner, and that the other must still take. */
  int64_t sends_ahead;
  unmatched_reason ahead_reason;
  bool lost;        /* the count of turns is not known any more */
  bool overwritten; /* that is why */
  bool delayed, blocked;
  struct channel *next_blocked;
} channel;

/* ---- Queues ---- */

/* Only a wildcard whose channel has become known goes anywhere but last. */
static inline void queue_insert(part_queue *queue, part *added) {
  part *before = queue->last;
  while (before && before->order > added->order) before = before->previous;
  part *after = before ? before->next : queue->first;
  added->previous = before;
  added->next = after;
  *(before ? &before->next : &queue->first) = added;
  *(after ? &after->previous : &queue->last) = added;
  queue->count++;
}

static inline void queue_remove(part_queue *queue, const part *removed) {
  *(removed->previous ? &removed->previous->next : &queue->first) = removed->next;
  *(removed->next ? &removed->next->previous : &queue->last) = removed->previous;
  queue->count--;
}

static inline channel_side *side_of(channel *path, const part *entry) {
  return entry->role == ROLE_SEND ? &path->sends : &path->receives;
}

static inline part_queue *wildcards_of(const matcher *matching, const part *receive) {
  return &matching->memberships[receive->transfer.membership->id].wildcards;
}

/* ---- Whether a turn is certain ---- */

static inline bool delay(matcher *matching, channel *path) {
  if (!path->delayed) *VECTOR_ADD(matching->delayed) = path;
  path->delayed = true;
  return false;
}

/* Those that put a part's turn in doubt, or NULL. */
static const unseen_turns *unseen_before(const process_matching *process, const part *entry) {
  VECTOR_EACH (turns, process->unseen) {
    if (turns->from <= entry->left && entry->entered <= turns->until &&
        (entry->role == ROLE_SEND ? turns->sends : turns->receives) &&
        turns->first_tag <= entry->transfer.tag && entry->transfer.tag <= turns->last_tag &&
        (!turns->membership || turns->membership == entry->transfer.membership))
      return turns;
  }
  return NULL;
}

/* Calls of two threads that overlap take their turns in either order. All calls that overlap the
 * first part have been seen once the stream has passed its end. */
static bool thread_order_is_settled(matcher *matching, channel *path, part *first) {
  if (matching->now <= first->left) return delay(matching, path);
  if (first->unpairable && first->reason == UNMATCHED_ORDER_UNKNOWN) return true;
  channel_side *side = side_of(path, first);
  const unseen_turns *unseen = unseen_before(side->process, first);
  if (unseen) {
    first->unpairable = true;
    first->reason = unseen->reason;
    path->overwritten |= unseen->reason == UNMATCHED_OVERWRITTEN && unseen->until == INT64_MAX;
    path->lost |= path->overwritten;
    return true;
  }
  bool overlaps = first->entered < side->unordered_until;
  for (const part *later = first->next; !overlaps && later && later->entered < first->left;
       later = later->next)
    overlaps = later->thread != first->thread && later->role != ROLE_PROBE;
  if (overlaps) {
    first->unpairable = true;
    first->reason = UNMATCHED_ORDER_UNKNOWN;
  }
  return true;
}

/* A pending send may yet be cancelled, but not after a receive has ended with its turn. Then its
 * end matters only if that closes a run of polls, which may have waited for the receive. */
static inline bool send_is_ready(matcher *matching, channel *path, part *send) {
  if (send->requested) {
    const part *receive = path->receives.queue.first;
    if (send->cancel_asked || !receive || receive->requested) return false;
    if (matching->now <= receive->completed_at || path->sends.process->polling)
      return delay(matching, path);
  }
  return !path->sends.process->threaded || thread_order_is_settled(matching, path, send);
}

static bool may_take(const part *wildcard, const part *receive) {
  const transfer *pattern = &wildcard->transfer;
  return (pattern->peer == RANK_ANY || pattern->peer == receive->transfer.peer) &&
         (pattern->tag == TAG_ANY || pattern->tag == receive->transfer.tag);
}

/* An earlier wildcard that fits this channel has taken a message, but perhaps of another one. */
static bool wildcards_are_settled(matcher *matching, channel *path, const part *receive) {
  for (part *wildcard = wildcards_of(matching, receive)->first; wildcard;
       wildcard = wildcard->next) {
    if (wildcard->order > receive->order && wildcard->entered >= receive->left) break;
    bool earlier = wildcard->order < receive->order || wildcard->thread != receive->thread;
    if (!earlier || !may_take(wildcard, receive)) continue;
    if (wildcard->doubtful) return path->lost = true;
    if (!path->blocked) {
      path->blocked = true;
      path->next_blocked = wildcard->channel;
      wildcard->channel = path;
    }
    return false;
  }
  return true;
}

static inline bool receive_is_ready(matcher *matching, channel *path, part *receive) {
  if (receive->requested) return false;
  bool threaded = path->receives.process->threaded;
  if (threaded && matching->now <= receive->left) return delay(matching, path);
  return wildcards_are_settled(matching, path, receive) &&
         (!threaded || thread_order_is_settled(matching, path, receive));
}

/* ---- Taking turns ---- */

static void pass_unpaired(matcher *matching, channel *path, part *first, unmatched_reason reason) {
  channel_side *side = side_of(path, first);
  if (path->lost) reason = path->overwritten ? UNMATCHED_OVERWRITTEN : UNMATCHED_ORDER_UNKNOWN;
  if (first->unpairable) reason = first->reason;
  first->reason = reason;
  if (first->role != ROLE_PROBE) {
    uint64_t turns = first->role == ROLE_SEND ? first->turns : 0 - first->turns;
    path->sends_ahead = (int64_t)((uint64_t)path->sends_ahead + turns);
    path->ahead_reason = reason;
    path->lost |= first->doubtful;
    if (side->process->threaded && first->unpairable && first->left > side->unordered_until)
      side->unordered_until = first->left;
  }
  queue_remove(&side->queue, first);
  part_dequeued(matching, first);
}

static inline void pair(matcher *matching, channel *path, part *send, part *receive) {
  const match_observer *observer = &matching->observer;
  if (receive->role == ROLE_PROBE) {
    if (observer->probed) observer->probed(observer->context, &send->transfer, &receive->transfer);
  } else {
    if (observer->message)
      observer->message(observer->context, &send->transfer, &receive->transfer);
    matching->counts.messages++;
    send->paired = receive->paired = true;
    queue_remove(&path->sends.queue, send);
    part_dequeued(matching, send);
  }
  queue_remove(&path->receives.queue, receive);
  part_dequeued(matching, receive);
}

/* Gives up on the first part of a side whose partner has not come, if it is not going to. */
static inline bool give_up(matcher *matching, channel *path, const channel_side *own,
                           const channel_side *other) {
  if (other->queue.first || other->process->listening) return false;
  bool ended = other->process->threads_left == 0;
  if (!ended && own->queue.count <= MOST_WAITING_FOR_SILENT) return false;
  unmatched_reason reason = ended ? UNMATCHED_TRACE_ENDED : UNMATCHED_RECORDING_OFF;
  const unseen_turns *unseen = unseen_before(other->process, own->queue.first);
  if (other->process->awaits_summary || (unseen && unseen->reason == UNMATCHED_OVERWRITTEN))
    reason = UNMATCHED_OVERWRITTEN;
  pass_unpaired(matching, path, own->queue.first, reason);
  return true;
}

static void advance(matcher *matching, channel *path) {
  for (;;) {
    part *send = path->sends.queue.first, *receive = path->receives.queue.first;
    if (send && !send_is_ready(matching, path, send)) send = NULL;
    if (receive && !receive_is_ready(matching, path, receive)) receive = NULL;

    if (send && (path->lost || path->sends_ahead < 0)) {
      pass_unpaired(matching, path, send, path->ahead_reason);
    } else if (receive && (path->lost || path->sends_ahead > 0 || receive->unpairable)) {
      pass_unpaired(matching, path, receive, path->ahead_reason);
    } else if (send && send->unpairable) {
      pass_unpaired(matching, path, send, send->reason);
    } else if (send && receive) {
      pair(matching, path, send, receive);
    } else if (!(send && give_up(matching, path, &path->sends, &path->receives)) &&
               !(receive && give_up(matching, path, &path->receives, &path->sends))) {
      return;
    }
  }
}

/* ---- Finding channels ---- */

static void drop_if_empty(void *context, void *entry) {
  matcher *matching = context;
  channel *path = entry;
  advance(matching, path);
  if (path->sends.queue.first || path->receives.queue.first || path->delayed || path->blocked ||
      path->lost)
    return;
  /* What one side is ahead by matters for as long as the other has parts to come. */
  const channel_side *behind = path->sends_ahead > 0 ? &path->receives : &path->sends;
  if (path->sends_ahead && behind->process->threads_left) return;
  linked_remove(&path->receives.process->channels, &path->link);
  matching->channel_count--;
  free(path);
}

static channel *new_channel(matcher *matching, link_key key, const trace_process *source,
                            const trace_process *destination) {
  channel *path = allocate(1, sizeof *path);
  path->sends.process = matching_of(matching, source);
  path->receives.process = matching_of(matching, destination);
  linked_add(&path->receives.process->channels, &path->link, key);
  matching->channel_count++;
  return path;
}

static inline void enter_channel(matcher *matching, part *added) {
  const transfer *envelope = &added->transfer;
  const trace_process *own = added->thread->process;
  const trace_process *partner = timeline_process(matching->line, envelope->peer);
  if (!partner || !matching_of(matching, partner)->selected ||
      (matching->observer.across_clocks_only && partner->clock == own->clock)) {
    added->unpairable = true;
    added->reason = UNMATCHED_NOT_TRACED;
    part_dequeued(matching, added);
    return;
  }
  const trace_process *source = added->role == ROLE_SEND ? own : partner;
  const trace_process *destination = added->role == ROLE_SEND ? partner : own;
  link_key key = {source->id,
                  (uint64_t)envelope->membership->communicator->id << 32 | (uint32_t)envelope->tag};
  channel *path = linked_find(&matching_of(matching, destination)->channels, key);
  added->channel = path = path ? path : new_channel(matching, key, source, destination);
  queue_insert(&side_of(path, added)->queue, added);
  if (!added->requested) advance(matching, path);
}

/* ---- Wildcards ---- */

static void wake(matcher *matching, channel *blocked) {
  for (channel *next; blocked; blocked = next) {
    next = blocked->next_blocked;
    blocked->blocked = false;
    advance(matching, blocked);
  }
}

/* A wildcard that is in doubt stays in its list for good, unless an earlier one says the same. */
static bool repeats_a_doubt(const part *wildcard) {
  for (const part *earlier = wildcard->previous; earlier; earlier = earlier->previous) {
    if (earlier->doubtful && may_take(earlier, wildcard)) return true;
  }
  return false;
}

static void settle_wildcard(matcher *matching, part *wildcard) {
  channel *blocked = wildcard->channel;
  wildcard->channel = NULL;
  if (!wildcard->doubtful) {
    queue_remove(wildcards_of(matching, wildcard), wildcard);
    wildcard->wildcard = false;
    enter_channel(matching, wildcard);
  } else if (repeats_a_doubt(wildcard)) {
    queue_remove(wildcards_of(matching, wildcard), wildcard);
    part_dequeued(matching, wildcard);
  }
  wake(matching, blocked);
}

/* ---- The parts' way in ---- */

void channels_add(matcher *matching, part *added) {
  bool open_envelope = added->transfer.peer == RANK_ANY || added->transfer.tag == TAG_ANY;
  if (!open_envelope || added->role != ROLE_RECEIVE) {
    enter_channel(matching, added);
    return;
  }
  added->wildcard = true;
  added->channel = NULL;
  queue_insert(wildcards_of(matching, added), added);
  if (added->requested) return;
  added->doubtful = true;
  added->reason = UNMATCHED_ORDER_UNKNOWN;
  settle_wildcard(matching, added);
}

void channels_update(matcher *matching, part *ended) {
  if (ended->wildcard)
    settle_wildcard(matching, ended);
  else
    advance(matching, ended->channel);
}

void channels_cancel(matcher *matching, part *cancelled) {
  channel *path = cancelled->channel;
  bool wildcard = cancelled->wildcard;
  queue_remove(wildcard ? wildcards_of(matching, cancelled) : &side_of(path, cancelled)->queue,
               cancelled);
  part_dequeued(matching, cancelled);
  if (wildcard)
    wake(matching, path);
  else
    advance(matching, path);
}

void channels_sweep(matcher *matching) {
  /* A channel that must wait on adds itself again, in a place that has been passed. */
  size_t count = matching->delayed.count;
  matching->delayed.count = 0;
  for (size_t index = 0; index < count; index++) {
    channel *path = matching->delayed.items[index];
    path->delayed = false;
    advance(matching, path);
  }
  if (matching->channel_count <= matching->channel_limit) return;
  VECTOR_EACH (process, matching->line->processes)
    linked_each(&matching_of(matching, process)->channels, drop_if_empty, matching);
  matching->channel_limit = 2 * matching->channel_count + LEAST_CHANNEL_LIMIT;
}

static void close_channel(void *context, void *entry) {
  advance(context, entry);
  free(entry);
}

void channels_end(matcher *matching) {
  VECTOR_EACH (process, matching->line->processes) {
    linked_table *channels = &matching_of(matching, process)->channels;
    linked_each(channels, close_channel, matching);
    linked_free(channels);
  }
  free((void *)matching->delayed.items);
  for (uint32_t id = 0; id < matching->line->membership_count; id++) {
    for (part *wildcard = matching->memberships[id].wildcards.first, *next; wildcard;
         wildcard = next) {
      next = wildcard->next;
      part_dequeued(matching, wildcard);
    }
  }
}
