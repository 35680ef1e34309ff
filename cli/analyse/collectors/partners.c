/* Who talks to whom, and how long each component is blocked on each other one. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"

/* The key of a team: whose time it is, and all who take part. */
typedef struct team_key {
  uint32_t component_key;
  rank_run runs[];
} team_key;

typedef struct partner_sums {
  VECTOR(hash_table *) teams; /* for each worker: team_key -> seconds */
} partner_sums;

static void *start_sums(size_t workers) {
  partner_sums *all = allocate(1, sizeof *all);
  while (workers-- > 0) *VECTOR_ADD(all->teams) = table_create(sizeof(double));
  return all;
}

static void add_team(partner_sums *all, const visited_process *from, uint32_t group_id,
                     uint32_t remote_id, double seconds) {
  const group_record *group = process_group(from->process, group_id);
  const group_record *remote = process_group(from->process, remote_id);
  if (!group || seconds <= 0) return;
  size_t remote_runs = remote ? remote->run_count : 0;
  size_t size = sizeof(team_key) + (group->run_count + remote_runs) * sizeof(rank_run);
  team_key *key = allocate(1, size);
  key->component_key = from->facts->component_key;
  memcpy(key->runs, group->runs, group->run_count * sizeof(rank_run));
  if (remote) memcpy(key->runs + group->run_count, remote->runs, remote_runs * sizeof(rank_run));
  *(double *)table_at(all->teams.items[from->worker], key, size) += seconds;
  free(key);
}

static void add_blocked(rank_facts *facts, int peer, double seconds) {
  if (peer >= 0) *VECTOR_ADD(facts->links) = (peer_link){.peer = peer, .seconds = (float)seconds};
}

static void add_open_wait(partner_sums *all, const visited_process *from, const thread_view *thread,
                          double seconds, rank_facts *facts) {
  int awaited = 0;
  VECTOR_EACH (request, from->process->requests)
    awaited += (*request)->waiter == thread->number + 1;
  VECTOR_EACH (entry, from->process->requests) {
    const request_record *request = *entry;
    if (request->waiter != thread->number + 1) continue;
    const communicator_record *within = process_communicator(from->process, request->communicator);
    if (request->kind == REQUEST_SEND || request->kind == REQUEST_RECEIVE)
      add_blocked(facts, request->peer, seconds / awaited);
    else if (request->kind == REQUEST_COLLECTIVE && within)
      add_team(all, from, within->group, within->remote_group, seconds / awaited);
  }
}

/* The recorder charges a call to its partners when it returns, which the open call has not. */
static void add_open_call(partner_sums *all, const visited_process *from, const thread_view *thread,
                          rank_facts *facts) {
  const process_view *process = from->process;
  double seconds = open_call_seconds(process, thread);
  if (seconds <= 0) return;
  const site_record *site = thread_site(thread, thread->record.site);
  function_kind kind = process_function(process, site->function)->kind;
  if (kind == FUNCTION_WAIT_ALL || kind == FUNCTION_WAIT_ANY)
    add_open_wait(all, from, thread, seconds, facts);
  if (!(site->flags & SITE_HAS_HANDLE)) return;
  VECTOR_EACH (entry, process->communicators) {
    const communicator_record *within = *entry;
    if (within->handle != thread->record.handle) continue;
    const group_record *peers = process_group(process, within->remote_group);
    if (!peers) peers = process_group(process, within->group);
    if (kind == FUNCTION_COLLECTIVE)
      add_team(all, from, within->group, within->remote_group, seconds);
    else if (peers && kind == FUNCTION_SENDRECV)
      add_blocked(facts, group_rank(peers, thread->record.receive_peer), seconds);
    else if (peers && (kind == FUNCTION_SEND || kind == FUNCTION_RECEIVE || kind == FUNCTION_PROBE))
      add_blocked(facts, group_rank(peers, thread->record.peer), seconds);
    return;
  }
}

static int by_peer(const void *a, const void *b) {
  return COMPARE(((const peer_link *)a)->peer, ((const peer_link *)b)->peer);
}

static void add_process(void *sums, const visited_process *from) {
  partner_sums *all = sums;
  rank_facts *facts = from->facts;
  const process_view *process = from->process;
  VECTOR_EACH (thread, process->threads) {
    bool is_main = thread->number == process->record.main_thread;
    VECTOR_RESERVE(facts->links, facts->links.count + thread->peers.count);
    VECTOR_EACH (entry, thread->peers) {
      const peer_record *peer = *entry;
      if (peer->rank < 0) continue;
      *VECTOR_ADD(facts->links) =
          (peer_link){peer->rank,
                      is_main ? (float)process_seconds(process, peer->ticks) : 0,
                      peer->messages_sent,
                      peer->bytes_sent,
                      peer->messages_received,
                      peer->bytes_received};
    }
    if (!is_main) continue;
    VECTOR_EACH (team, thread->teams)
      add_team(all, from, (*team)->group, (*team)->remote_group,
               process_seconds(process, (*team)->ticks));
    add_open_call(all, from, thread, facts);
  }
  VECTOR_SORT(facts->links, by_peer);
}

static int by_pair(const void *left, const void *right) {
  const peer_profile *a = left, *b = right;
  return a->from != b->from ? COMPARE(a->from, b->from) : COMPARE(a->to, b->to);
}

/* A pair's traffic is what its sender counted. For want of the sender, it is what arrived. */
static void list_peers(const census *everyone, profile *model) {
  VECTOR_EACH (rank, *everyone) {
    VECTOR_EACH (link, rank->links) {
      if (link->messages_sent)
        *VECTOR_ADD(model->peers) =
            (peer_profile){rank->row.rank, link->peer, link->messages_sent, link->bytes_sent};
      if (link->messages_received && !profile_rank(model, link->peer))
        *VECTOR_ADD(model->peers) = (peer_profile){link->peer, rank->row.rank,
                                                   link->messages_received, link->bytes_received};
    }
  }
  peer_profile *pairs = model->peers.items;
  size_t kept = 0, sorted = 1;
  while (sorted < model->peers.count && by_pair(&pairs[sorted - 1], &pairs[sorted]) <= 0) sorted++;
  if (sorted < model->peers.count) VECTOR_SORT(model->peers, by_pair);
  VECTOR_EACH (pair, model->peers) {
    if (kept > 0 && by_pair(&pairs[kept - 1], pair) == 0) {
      pairs[kept - 1].messages += pair->messages;
      pairs[kept - 1].bytes += pair->bytes;
    } else {
      pairs[kept++] = *pair;
    }
  }
  model->peers.count = kept;
}

static bool run_holds(const rank_run *members, int rank) {
  int64_t distance = (int64_t)rank - members->first;
  if (members->stride == 0) return distance == 0;
  return distance % members->stride == 0 && distance / members->stride >= 0 &&
         distance / members->stride < members->count;
}

/* Adds the components that have a rank in `members`, by way of whichever list is shorter. */
static void find_components(const census *everyone, const rank_run *members, hash_table *found) {
  if (members->first == RANK_UNKNOWN) return;
  bool by_member = (size_t)members->count < everyone->count;
  for (size_t i = 0; i < (by_member ? (size_t)members->count : everyone->count); i++) {
    const rank_facts *rank = by_member
                                 ? census_find(everyone, members->first + members->stride * (int)i)
                                 : &everyone->items[i];
    if (rank && (by_member || run_holds(members, rank->row.rank)))
      *(bool *)table_at(found, &rank->row.component, sizeof(uint32_t)) = rank->server;
  }
}

/* Servers idle by design, so they get the blame only where no other component takes part. */
static void charge_team(hash_table *waits, const census *everyone, const team_key *key, size_t size,
                        uint32_t waiter, double seconds) {
  hash_table *found = table_create(sizeof(bool));
  for (size_t i = 0; i < (size - sizeof *key) / sizeof(rank_run); i++)
    find_components(everyone, &key->runs[i], found);
  int others[2] = {0}; /* that work, and that serve */
  for (uint32_t i = 0; i < table_count(found); i++) {
    if (*(const uint32_t *)table_key(found, i, NULL) != waiter)
      others[*(bool *)table_value(found, i)]++;
  }
  bool blame_servers = others[0] == 0;
  for (uint32_t i = 0; i < table_count(found); i++) {
    if (*(bool *)table_value(found, i) == blame_servers)
      charge_component(waits, waiter, *(const uint32_t *)table_key(found, i, NULL),
                       ratio(seconds, others[blame_servers]));
  }
  table_destroy(found);
}

static void list_waits(const partner_sums *all, const census *everyone, profile *model) {
  hash_table *waits = table_create(sizeof(double));
  VECTOR_EACH (rank, *everyone) {
    VECTOR_EACH (link, rank->links) {
      const rank_facts *peer = census_find(everyone, link->peer);
      if (peer) charge_component(waits, rank->row.component, peer->row.component, link->seconds);
    }
  }
  VECTOR_EACH (teams, all->teams) {
    for (uint32_t i = 0; i < table_count(*teams); i++) {
      size_t size;
      const team_key *key = table_key(*teams, i, &size);
      charge_team(waits, everyone, key, size,
                  model->component_map->component_of[key->component_key],
                  *(double *)table_value(*teams, i));
    }
  }
  list_component_waits(waits, model, false);
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  partner_sums *all = sums;
  list_peers(everyone, model);
  if (model->components.count > 1) list_waits(all, everyone, model);
  VECTOR_EACH (teams, all->teams) table_destroy(*teams);
  FREE_ALL((void *)all->teams.items, all);
}

const collector partners_collector = {start_sums, add_process, finish_sums};
