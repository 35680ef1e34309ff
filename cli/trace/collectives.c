/* Gathers the calls of a collective by its communicator and its sequence number. */
#include "cli/trace/match_state.h"

enum { MOST_OPEN_BEHIND_PERSISTENT = 1 << 16 };

typedef struct collective {
  table_link link;
  VECTOR(const transfer *) parts; /* the traced ones */
  size_t arrived;                 /* with those that are not */
  size_t open_requests;           /* of `parts` */
  struct collective *previous, *next;
} collective;

/* A communicator's open collectives, in the order in which they were first seen. */
typedef struct collective_queue {
  collective *first, *last;
  size_t count;
  size_t members; /* that are in the stream */
} collective_queue;

collective_shape shape_of_operation(int32_t operation) {
  switch (operation) {
    case OPERATION_BARRIER:
    case OPERATION_ALLGATHER:
    case OPERATION_ALLGATHERV:
    case OPERATION_ALLTOALL:
    case OPERATION_ALLTOALLV:
    case OPERATION_ALLTOALLW:
    case OPERATION_ALLREDUCE:
    case OPERATION_REDUCE_SCATTER:
    case OPERATION_REDUCE_SCATTER_BLOCK:
    case OPERATION_CREATE: return SHAPE_ALL_TO_ALL;
    case OPERATION_BCAST:
    case OPERATION_SCATTER:
    case OPERATION_SCATTERV: return SHAPE_ONE_TO_ALL;
    case OPERATION_REDUCE:
    case OPERATION_GATHER:
    case OPERATION_GATHERV: return SHAPE_ALL_TO_ONE;
    default: return SHAPE_NONE;
  }
}

const transfer *collective_root(const transfer *const *parts, size_t count) {
  for (size_t index = 0; index < count; index++) {
    if (parts[index]->peer == transfer_rank(parts[index])) return parts[index];
  }
  return NULL;
}

static part *part_of(const transfer *member) {
  return (part *)((char *)member - offsetof(part, transfer));
}

static void close_collective(matcher *matching, const trace_communicator *communicator,
                             collective *closed) {
  size_t count = closed->parts.count;
  bool agree = count > 0;
  VECTOR_EACH (member, closed->parts) agree &= (*member)->tag == closed->parts.items[0]->tag;
  bool whole = agree && count == (size_t)communicator->size;
  const match_observer *observer = &matching->observer;
  if (agree && observer->collective)
    observer->collective(observer->context, closed->parts.items, count, whole);
  if (whole) matching->counts.collective_calls += count;
  VECTOR_EACH (member, closed->parts) {
    part_of(*member)->paired = whole;
    part_dequeued(matching, part_of(*member));
  }

  collective_queue *queue = &matching->open_collectives[communicator->id];
  *(closed->previous ? &closed->previous->next : &queue->first) = closed->next;
  *(closed->next ? &closed->next->previous : &queue->last) = closed->previous;
  queue->count--;
  linked_remove(&matching->collectives, &closed->link);
  pool_give(&matching->spare_collectives, closed);
}

/* Whether a member that is recording has still to reach the first open collective. */
static bool first_is_awaited(const matcher *matching, const trace_communicator *communicator) {
  const collective_queue *queue = &matching->open_collectives[communicator->id];
  uint64_t sequence = queue->first->link.key.low;
  if (sequence >= PERSISTENT_SEQUENCE) return queue->count <= MOST_OPEN_BEHIND_PERSISTENT;
  VECTOR_EACH (member, communicator->members) {
    if (matching_of(matching, (*member)->process)->listening &&
        matching->memberships[(*member)->id].next_sequence <= sequence)
      return true;
  }
  return false;
}

static collective *open_collective(matcher *matching, const trace_communicator *communicator,
                                   link_key key) {
  collective_queue *queue = &matching->open_collectives[communicator->id];
  while (queue->count >= MOST_WAITING_FOR_SILENT && !first_is_awaited(matching, communicator))
    close_collective(matching, communicator, queue->first);
  collective *opened = pool_take(&matching->spare_collectives);
  opened->parts.count = opened->arrived = opened->open_requests = 0;
  opened->previous = queue->last;
  opened->next = NULL;
  *(queue->last ? &queue->last->next : &queue->first) = opened;
  queue->last = opened;
  queue->count++;
  linked_add(&matching->collectives, &opened->link, key);
  return opened;
}

static void close_if_over(matcher *matching, const trace_communicator *communicator,
                          collective *open) {
  if (open->arrived >= matching->open_collectives[communicator->id].members && !open->open_requests)
    close_collective(matching, communicator, open);
}

void collectives_add(matcher *matching, part *added, uint64_t sequence) {
  const trace_membership *membership = added->transfer.membership;
  const trace_communicator *communicator = membership->communicator;
  link_key key = {communicator->id, sequence};
  collective *joined = linked_find(&matching->collectives, key);
  if (!joined) joined = open_collective(matching, communicator, key);
  if (sequence < PERSISTENT_SEQUENCE)
    matching->memberships[membership->id].next_sequence = sequence + 1;
  if (added->transfer.started) {
    *VECTOR_ADD(joined->parts) = &added->transfer;
    added->collective = joined;
    joined->open_requests += added->requested;
  } else {
    part_dequeued(matching, added);
  }
  joined->arrived++;
  close_if_over(matching, communicator, joined);
}

void collectives_update(matcher *matching, part *ended) {
  ended->collective->open_requests--;
  close_if_over(matching, ended->transfer.membership->communicator, ended->collective);
}

void collectives_start(matcher *matching) {
  const timeline *line = matching->line;
  matching->spare_collectives.size = sizeof(collective);
  matching->open_collectives = allocate(line->communicators.count, sizeof(collective_queue));
  VECTOR_EACH (communicator, line->communicators) {
    collective_queue *queue = &matching->open_collectives[(*communicator)->id];
    VECTOR_EACH (member, (*communicator)->members)
      queue->members += matching_of(matching, (*member)->process)->selected;
  }
}

void collectives_end(matcher *matching) {
  VECTOR_EACH (communicator, matching->line->communicators) {
    const collective_queue *queue = &matching->open_collectives[(*communicator)->id];
    while (queue->first) close_collective(matching, *communicator, queue->first);
  }
  VECTOR_EACH (spare, matching->spare_collectives.spare)
    free((void *)((collective *)*spare)->parts.items);
  pool_free(&matching->spare_collectives);
  linked_free(&matching->collectives);
  free(matching->open_collectives);
}
