#include "cli/analyse/status/waits.h"

#include <string.h>

static const double SETTLED_SECONDS = 0.25, LASTING_SECONDS = 1, BEATING_SECONDS = 0.1;

/* With more operations than this between two ranks, some pair is taken to match. */
enum { MOST_COMPARED = 256 };
enum { SETS_PER_MEMBERSHIP = 16 };

typedef struct builder {
  waits *found;
  const job_status *job;
  hash_table *meetings;  /* (identity, sequence) -> its index */
  hash_table *everybody; /* identity -> the node for "any member", or NO_ID */
} builder;

const thread_status *blocked_thread(const rank_status *rank) {
  VECTOR_EACH (thread, rank->threads) {
    if (thread->doing != OUTSIDE_MPI) return thread;
  }
  return NULL;
}

/* Time in which a process was stopped says nothing about what it waits for. */
static double held_seconds(const rank_status *rank, const thread_status *thread) {
  return rank->beating ? thread->seconds : thread->beating_seconds;
}

bool has_settled(const rank_status *rank, const thread_status *thread) {
  return held_seconds(rank, thread) >= SETTLED_SECONDS;
}

bool has_lasted(const rank_status *rank, const thread_status *thread) {
  return held_seconds(rank, thread) >= LASTING_SECONDS &&
         thread->beating_seconds >= BEATING_SECONDS;
}

bool is_final(const rank_status *rank) {
  return rank->state != RANK_RUNNING &&
         (!rank->buffered || rank->state != RANK_DIED || rank->exited);
}

bool needs_everyone(collective_operation operation) {
  return operation == OPERATION_BARRIER || operation == OPERATION_ALLGATHER ||
         operation == OPERATION_ALLTOALL || operation == OPERATION_ALLREDUCE ||
         operation == OPERATION_REDUCE_SCATTER_BLOCK;
}

static uint32_t node_of(const job_status *job, const rank_status *rank) {
  return (uint32_t)(rank - job->ranks.items);
}

/* A poll does not say which requests it is about, so it stands for all that no call waits for. */
static const thread_status *waiter_of(const rank_status *rank, const operation_status *operation) {
  if (rank->state == RANK_FINISHED) return NULL;
  VECTOR_EACH (thread, rank->threads) {
    if (thread->doing == POLLING && operation->waiter == NO_ID) return thread;
    if (thread->doing != OUTSIDE_MPI && thread->number == operation->waiter) return thread;
  }
  return NULL;
}

/* ---- Messages ---- */

static size_t first_with_peer(const rank_status *rank, int peer) {
  size_t low = 0, high = rank->operations.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (rank->operations.items[middle].with.peer < peer)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool may_match(const envelope *send, const envelope *receive) {
  return (send->identity == receive->identity || !send->identity || !receive->identity) &&
         (receive->tag < 0 || send->tag == receive->tag);
}

static void match_send(operation_status *send, const rank_status *to, int source) {
  size_t first = first_with_peer(to, source), end = first_with_peer(to, source + 1);
  if (end - first > MOST_COMPARED) {
    send->matched = true;
    return;
  }
  for (operation_status *receive = to->operations.items + first; first++ < end; receive++) {
    if (receive->kind != REQUEST_RECEIVE || !may_match(&send->with, &receive->with)) continue;
    send->matched = receive->matched = true;
  }
}

static int by_traffic_rank(const void *rank, const void *entry) {
  return COMPARE(*(const int *)rank, ((const peer_traffic *)entry)->rank);
}

static peer_traffic traffic_with(const rank_status *rank, int peer) {
  const peer_traffic *entry = rank->traffic.count == 0
                                  ? NULL
                                  : bsearch(&peer, rank->traffic.items, rank->traffic.count,
                                            sizeof *entry, by_traffic_rank);
  return entry ? *entry : (peer_traffic){peer, 0, 0};
}

/* Whether `to` has received all that `from` has counted, and so many more. */
static bool nothing_under_way(const rank_status *from, const rank_status *to, uint32_t uncounted) {
  return from->counts_exact && to->counts_exact &&
         traffic_with(from, to->rank).sent + uncounted == traffic_with(to, from->rank).received;
}

/* A send stays listed until its call returns, though the peer may long have received it. A request
 * is counted as it starts, and a blocking send only at its end. */
static bool all_have_arrived(const rank_status *from, const rank_status *to) {
  size_t first = first_with_peer(from, to->rank), end = first_with_peer(from, to->rank + 1);
  if (from->many_threads || end - first > MOST_COMPARED) return false;
  uint32_t blocking = 0;
  for (const operation_status *send = from->operations.items + first; first++ < end; send++)
    blocking += send->kind == REQUEST_SEND && !send->is_request;
  return nothing_under_way(from, to, blocking);
}

static void match_sends(const builder *work) {
  VECTOR_EACH (rank, work->job->ranks) {
    VECTOR_EACH (send, rank->operations) {
      const rank_status *to =
          send->kind == REQUEST_SEND ? status_rank(work->job, send->with.peer) : NULL;
      if (!to || to->operations.count == 0) continue;
      /* Only a receiver or a sender that has waited for a while needs the answer. */
      const thread_status *sender = blocked_thread(rank), *receiver = blocked_thread(to);
      if (!sender && !receiver) continue;
      send->matched = all_have_arrived(rank, to);
      if (send->matched) continue;
      match_send(send, to, rank->rank);
      match_send(send, to, RANK_ANY);
    }
  }
}

/* ---- Sets of ranks ---- */

static int by_progress(const void *a, const void *b) {
  const membership *first = a, *second = b;
  if (first->identity != second->identity) return COMPARE(first->identity, second->identity);
  if (first->collectives != second->collectives)
    return COMPARE(first->collectives, second->collectives);
  return COMPARE(first->rank, second->rank);
}

/* The index of the first membership that is not before (identity, collectives). */
static size_t first_member(const job_status *job, uint64_t identity, uint64_t collectives) {
  membership key = {.identity = identity, .collectives = collectives, .rank = -1};
  size_t low = 0, high = job->memberships.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (by_progress(&job->memberships.items[middle], &key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static bool has_left_mpi(const rank_status *rank) {
  const thread_status *thread = rank->threads.items;
  return rank->state == RANK_FINISHED ||
         (thread->doing == IN_CALL && thread->kind == FUNCTION_FINALIZE);
}

static bool has_gone(const rank_status *rank) {
  return has_left_mpi(rank) || rank->state == RANK_ABORTED || rank->exited;
}

static uint32_t add_set(const builder *work, const membership *members, size_t count, bool any) {
  wait_node set = {.grade = WAIT_CERTAIN, .any = any};
  for (size_t i = 0; i < count; i++)
    *VECTOR_ADD(set.targets) = node_of(work->job, status_rank(work->job, members[i].rank));
  *VECTOR_ADD(work->found->graph) = set;
  return (uint32_t)work->found->graph.count - 1;
}

/* The members that may still send. If that is only the one who waits, it is those who have left
 * instead, as they are to blame. NO_ID unless every member has a record. */
static uint32_t any_member(const builder *work, uint64_t identity) {
  uint32_t known = table_count(work->everybody);
  uint32_t *node = table_at(work->everybody, &identity, sizeof identity);
  if (table_count(work->everybody) == known) return *node;
  size_t first = first_member(work->job, identity, 0);
  size_t count = first_member(work->job, identity, UINT64_MAX) - first;
  if (count == 0 || count != (size_t)work->job->memberships.items[first].size) return *node = NO_ID;
  *node = add_set(work, work->job->memberships.items + first, count, true);
  work->found->graph.items[*node].wildcard = true;
  node_list *targets = &work->found->graph.items[*node].targets;
  size_t kept = 0, left = 0;
  VECTOR_EACH (target, *targets) left += has_gone(&work->job->ranks.items[*target]);
  bool alone = left > 0 && left == count - 1;
  VECTOR_EACH (target, *targets) {
    const rank_status *member = &work->job->ranks.items[*target];
    if (alone ? has_gone(member) : !has_left_mpi(member)) targets->items[kept++] = *target;
  }
  targets->count = kept;
  return *node;
}

static meeting *meeting_of(const builder *work, const operation_status *operation) {
  uint64_t identity = operation->with.identity, key[] = {identity, operation->sequence};
  if (!identity || (operation->is_request && operation->sequence >= PERSISTENT_SEQUENCE))
    return NULL;
  uint32_t index = table_intern(work->meetings, key, sizeof key);
  if (index == work->found->meetings.count) {
    size_t first = first_member(work->job, identity, 0);
    meeting place = {
        .members = work->job->memberships.items + first,
        .member_count = first_member(work->job, identity, UINT64_MAX) - first,
        .absent_count = first_member(work->job, identity, operation->sequence + 1) - first};
    place.root = RANK_NONE;
    *VECTOR_ADD(work->found->meetings) = place;
  }
  return &work->found->meetings.items[index];
}

/* ---- What one operation needs ---- */

/* `node` is NO_ID if the operation may be under way, or if nothing is known. */
typedef struct need {
  uint32_t node;
  bool proven;
} need;

static const need no_need = {NO_ID, false};

static bool root_is_absent(meeting *place, int root) {
  if (place->root == RANK_NONE && root >= 0) {
    place->root = root;
    for (size_t i = 0; i < place->absent_count; i++)
      place->root_absent |= place->members[i].rank == root;
  }
  return root == place->root && place->root_absent;
}

/* The records of a busy job show its ranks in many different collectives, as they were read or
 * flushed at different times. Only a bounded number of those get sets. */
static bool give_sets(const builder *work, meeting *place) {
  if (place->all_absent) return true;
  if (work->found->set_members > SETS_PER_MEMBERSHIP * work->job->memberships.count) return false;
  work->found->set_members += place->absent_count;
  place->all_absent = add_set(work, place->members, place->absent_count, false);
  place->any_absent = add_set(work, place->members, place->absent_count, true);
  return true;
}

static need collective_need(const builder *work, const rank_status *rank,
                            const thread_status *thread, const operation_status *operation) {
  meeting *place = meeting_of(work, operation);
  if (!place) return no_need;
  *VECTOR_ADD(place->attendees) = (attendee){rank, thread, operation};
  collective_operation kind = operation->collective;
  if (place->absent_count == 0 || kind == OPERATION_NEIGHBOR || kind == OPERATION_OTHER ||
      kind == OPERATION_NONE)
    return no_need;
  if (!(has_settled(rank, thread) || is_final(rank)) || !give_sets(work, place)) return no_need;
  int root = operation->with.peer;
  bool gathers = (kind == OPERATION_REDUCE || kind == OPERATION_GATHER) && root == rank->rank;
  bool spreads = kind == OPERATION_BCAST || kind == OPERATION_SCATTER;
  if ((needs_everyone(kind) || gathers) && !place->members->inter)
    return (need){place->all_absent, true};
  if (spreads && root_is_absent(place, root))
    return (need){node_of(work->job, status_rank(work->job, root)), true};
  return (need){place->any_absent, false};
}

static need message_need(const builder *work, const rank_status *rank, const thread_status *thread,
                         const operation_status *operation) {
  if (operation->kind == REQUEST_OTHER || operation->matched) return no_need;
  int peer = operation->with.peer;
  if (first_with_peer(rank, peer + 1) - first_with_peer(rank, peer) > MOST_COMPARED) return no_need;
  const rank_status *other = status_rank(work->job, peer);
  /* A loop may probe several ranks in turn, and only the last probe shows. */
  bool one_of_many = thread->doing == POLLING && !operation->is_request && other &&
                     blocked_thread(other) && !has_left_mpi(other);
  if (peer == RANK_ANY || one_of_many)
    return (need){any_member(work, operation->with.identity), false};
  if (!other) return no_need;
  bool proven = operation->kind == REQUEST_RECEIVE && nothing_under_way(other, rank, 0);
  return (need){node_of(work->job, other), proven};
}

/* ---- What one rank needs ---- */

/* A program may stop polling whenever it likes, so no poll is certain to go on. */
static wait_grade grade_of(const rank_status *rank, bool proven) {
  wait_grade grade = rank->many_threads ? WAIT_POSSIBLE : proven ? WAIT_CERTAIN : WAIT_LIKELY;
  VECTOR_EACH (thread, rank->threads) {
    if (thread->doing == OUTSIDE_MPI && !rank->many_threads) continue;
    bool is_plain = proven && thread->doing == IN_CALL;
    if (!(is_plain ? has_settled(rank, thread) : has_lasted(rank, thread))) return WAIT_FRESH;
    if (thread->doing == POLLING && grade > WAIT_POSSIBLE)
      grade = thread->may_work ? WAIT_POSSIBLE : WAIT_LIKELY;
  }
  return grade;
}

/* Whether one operation's end is enough for the rank to go on. */
static bool needs_only_one(const rank_status *rank) {
  size_t blocked = 0;
  VECTOR_EACH (thread, rank->threads) {
    if (thread->doing == OUTSIDE_MPI) continue;
    if (thread->doing == POLLING || thread->kind == FUNCTION_WAIT_ANY || blocked++) return true;
  }
  return false;
}

/* A rank that needs all its operations is held by each proven need. A doubtful need may have been
 * met already, so of those it is only known that at least one holds it. */
static wait_node rank_node(const builder *work, const rank_status *rank) {
  node_list proven = {0}, all = {0};
  bool unexplained = false, runs = rank->partial;
  bool any = needs_only_one(rank);
  VECTOR_EACH (operation, rank->operations) {
    const thread_status *thread = waiter_of(rank, operation);
    if (!thread) continue;
    need one = operation->kind == REQUEST_COLLECTIVE
                   ? collective_need(work, rank, thread, operation)
                   : message_need(work, rank, thread, operation);
    unexplained |= one.node == NO_ID;
    if (one.node != NO_ID) *VECTOR_ADD(all) = one.node;
    if (one.proven) *VECTOR_ADD(proven) = one.node;
  }
  wait_node node = {0};
  if (!runs && !any && proven.count > 0) {
    node = (wait_node){.grade = grade_of(rank, true), .targets = proven};
    proven.items = NULL;
  } else if (!runs && !unexplained) {
    node = (wait_node){
        .grade = grade_of(rank, proven.count == all.count), .any = true, .targets = all};
    all.items = NULL;
  }
  FREE_ALL(proven.items, all.items);
  return node;
}

waits waits_find(job_status *job) {
  VECTOR_SORT(job->memberships, by_progress);
  waits found = {.job = job};
  builder work = {&found, job, table_create(0), table_create(sizeof(uint32_t))};
  for (size_t i = 0; i < job->ranks.count; i++) *VECTOR_ADD(found.graph) = (wait_node){0};
  match_sends(&work);
  for (size_t i = 0; i < job->ranks.count; i++) {
    wait_node node = rank_node(&work, &job->ranks.items[i]);
    found.graph.items[i] = node;
  }
  table_destroy(work.meetings);
  table_destroy(work.everybody);
  return found;
}

void waits_free(waits *found) {
  VECTOR_EACH (place, found->meetings) free(place->attendees.items);
  free(found->meetings.items);
  graph_free(&found->graph);
}
