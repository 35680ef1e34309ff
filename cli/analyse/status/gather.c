/* Copies what the status needs out of one process's view, in world ranks and seconds. */
#include <math.h>
#include <string.h>

#include "cli/analyse/paths.h"
#include "cli/analyse/status/status.h"
#include "cli/support/text.h"

/* A heartbeat comes each second. */
static const double OVERDUE_SECONDS = 1.5;
/* A thread whose last failed poll is older than this has gone on to something else. */
static const double POLL_GAP_SECONDS = 1;

/* A deeper nest of regions is shown by its innermost. */
enum { MOST_REGION_DEPTH = 64 };

typedef struct source {
  job_status *job;
  const process_view *process;
  rank_status *rank;
  const char **labels; /* by communicator id, made on first use */
} source;

static int members_of(const process_view *process, uint32_t group) {
  const group_record *record = process_group(process, group);
  return record ? group_size(record) : 0;
}

static const char *label_of(const source *from, const communicator_record *communicator) {
  static const char *const kinds[] = {"a communicator", "a window", "a file"};
  const char *name = process_name_text(from->process, communicator->name);
  if (name && *name) return table_text(from->job->texts, name);
  int size = members_of(from->process, communicator->group);
  if (communicator->remote_group != NO_ID)
    return status_keep(from->job,
                       format_text("an intercommunicator of %d and %d ranks", size,
                                   members_of(from->process, communicator->remote_group)));
  const char *kind = kinds[communicator->kind < COUNT_OF(kinds) ? communicator->kind : 0];
  return status_keep(from->job, format_text("%s of %d rank%s", kind, size, plural((uint64_t)size)));
}

static envelope envelope_on(const source *from, uint32_t id, int peer, int tag) {
  envelope with = {.peer = peer < RANK_UNKNOWN || peer >= MOST_RANKS ? RANK_UNKNOWN : peer,
                   .tag = tag};
  const communicator_record *communicator = process_communicator(from->process, id);
  if (!communicator) return with;
  if (!from->labels[id]) from->labels[id] = label_of(from, communicator);
  with.communicator = from->labels[id];
  with.identity = communicator->identity;
  return with;
}

static uint32_t find_communicator(const process_view *process, uint64_t handle) {
  for (size_t id = process->communicators.count; handle && id-- > 0;) {
    if (process->communicators.items[id]->handle == handle) return (uint32_t)id;
  }
  return NO_ID;
}

static int world_peer(const source *from, const thread_record *record, uint32_t id, int peer) {
  if (peer == record->rank_stand_ins.any_source) return RANK_ANY;
  if (peer == record->rank_stand_ins.proc_null) return RANK_NONE;
  if (peer == record->rank_stand_ins.root) return from->process->rank;
  const communicator_record *communicator = process_communicator(from->process, id);
  if (!communicator) return RANK_UNKNOWN;
  bool inter = communicator->remote_group != NO_ID;
  const group_record *group =
      process_group(from->process, inter ? communicator->remote_group : communicator->group);
  return group ? group_rank(group, peer) : RANK_UNKNOWN;
}

static int plain_tag(const thread_record *record, int tag) {
  return tag == record->rank_stand_ins.any_tag ? TAG_ANY : tag < 0 ? TAG_NONE : tag;
}

static operation_status *add_operation(const source *from, const thread_status *thread,
                                       request_kind kind, envelope with) {
  operation_status *operation = VECTOR_ADD(from->rank->operations);
  *operation = (operation_status){.function = thread->function,
                                  .place = thread->place,
                                  .with = with,
                                  .waiter = thread->number,
                                  .kind = (uint8_t)kind};
  return operation;
}

static void describe_call(const source *from, const thread_record *record, const site_record *site,
                          thread_status *thread) {
  uint32_t id =
      site->flags & SITE_HAS_HANDLE ? find_communicator(from->process, record->handle) : NO_ID;
  int peer = site->flags & SITE_HAS_PEER ? world_peer(from, record, id, record->peer) : RANK_NONE;
  int tag = site->flags & SITE_HAS_TAG ? plain_tag(record, record->tag) : TAG_NONE;
  thread->with = envelope_on(from, id, peer, tag);
  const communicator_record *communicator = process_communicator(from->process, id);
  if (thread->kind == FUNCTION_SENDRECV) {
    thread->receive_peer = world_peer(from, record, id, record->receive_peer);
    thread->receive_tag = plain_tag(record, record->receive_tag);
    if (thread->receive_peer != RANK_NONE)
      add_operation(from, thread, REQUEST_RECEIVE,
                    envelope_on(from, id, thread->receive_peer, thread->receive_tag));
  }
  if (thread->kind == FUNCTION_COLLECTIVE && communicator && communicator->collectives > 0) {
    operation_status *operation = add_operation(from, thread, REQUEST_COLLECTIVE, thread->with);
    operation->sequence = communicator->collectives - 1;
    operation->collective = (uint8_t)process_function(from->process, site->function)->operation;
  } else if (peer == RANK_NONE) {
    return;
  } else if (thread->kind == FUNCTION_SEND || thread->kind == FUNCTION_SENDRECV) {
    add_operation(from, thread, REQUEST_SEND, thread->with);
  } else if (thread->kind == FUNCTION_RECEIVE || thread->kind == FUNCTION_PROBE ||
             thread->kind == FUNCTION_POLL) {
    add_operation(from, thread, REQUEST_RECEIVE, thread->with);
  }
}

static const char *open_regions(const source *from, const thread_view *view) {
  const region_record *region = NULL;
  VECTOR_EACH (each, view->regions) {
    if ((*each)->opened && (*each)->id > 0) region = *each;
  }
  const char *names[1 + MOST_REGION_DEPTH];
  size_t first = COUNT_OF(names);
  for (; region && region->id > 0 && first > 1; region = thread_region(view, region->parent)) {
    const char *name = process_name_text(from->process, region->name);
    if (name) names[--first] = name;
  }
  if (first == COUNT_OF(names)) return NULL;
  if (region && region->id > 0) names[--first] = "...";
  return status_keep(from->job,
                     region_path_text((region_path){names + first, COUNT_OF(names) - first}));
}

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t started_at(const process_view *process) {
  return later(process->record.first_anchor.ticks, process->record.window_opened_at);
}

/* Sets what the thread is doing, and returns since when. */
static uint64_t find_activity(const process_view *process, const thread_record *record,
                              thread_status *thread) {
  bool in_polls = record->polled_at > record->left_at && thread->kind == FUNCTION_POLL;
  if (in_polls && (record->entered_at || process_span(process, record->polled_at,
                                                      process->last_known_at) < POLL_GAP_SECONDS)) {
    thread->doing = POLLING;
    return record->polling_since;
  }
  thread->doing = record->entered_at ? IN_CALL : OUTSIDE_MPI;
  if (record->entered_at) return record->entered_at;
  return later(later(record->left_at, record->polled_at), started_at(process));
}

static void add_last_sample(const process_view *process, uint64_t since, thread_status *thread) {
  const sampler_record *sampler = process->sampler;
  if (!sampler || process->state == RANK_FINISHED || process->record.off_at) return;
  code_frame frames[LATEST_FRAMES];
  size_t count = 0;
  for (; count < LATEST_FRAMES && sampler->latest[count]; count++)
    frames[count] = process_frame(process, sampler->latest[count]);
  if (count) thread->sampled = first_own_place(process, frames, count);
  thread->is_sampled = true;
  thread->blocked = sampler->blocked;
  thread->sample_is_current = !sampler->blocked && sampler->latest_at >= since;
}

/* A thread only waits if its polls follow each other closely, or if it sleeps between them. */
static bool may_work(const process_view *process, uint64_t poll_ticks, double seconds) {
  static const double spinning_share = 0.2, sleeping_share = 0.08;
  bool spins = process_seconds(process, poll_ticks) > spinning_share * seconds;
  bool sleeps = process->sampler &&
                (double)process->sampler->main_outside_ns / 1e9 < sleeping_share * seconds;
  return !spins && !sleeps;
}

static void add_thread(const source *from, const thread_view *view) {
  const process_view *process = from->process;
  const thread_record *record = &view->record;
  thread_status thread = {.number = view->number,
                          .with = {.peer = RANK_NONE, .tag = TAG_NONE},
                          .receive_peer = RANK_NONE,
                          .receive_tag = TAG_NONE,
                          .region = open_regions(from, view)};
  const site_record *site = thread_site(view, record->site);
  if (site) {
    const function_record *function = process_function(process, site->function);
    thread.function = table_text(from->job->texts, function->name);
    thread.kind = function->kind;
    thread.place = site_place(process, site);
  }
  uint64_t since = find_activity(process, record, &thread);
  thread.seconds = process_span(process, since, process->last_known_at);
  thread.beating_seconds = process_span(process, since, process->latest.ticks);
  if (thread.doing == OUTSIDE_MPI && view->number == process->record.main_thread)
    add_last_sample(process, since, &thread);
  /* Version 1 has only the time of all polls at the site. */
  if (thread.doing == POLLING)
    thread.may_work = may_work(process, record->polling_ticks ? record->polling_ticks : site->ticks,
                               thread.seconds);
  if (thread.doing != OUTSIDE_MPI) describe_call(from, record, site, &thread);
  *VECTOR_ADD(from->rank->threads) = thread;
}

static void add_threads(const source *from) {
  const process_view *process = from->process;
  const thread_view *first = process_thread(process, process->record.main_thread);
  thread_view none = {.record.site = NO_ID};
  add_thread(from, first ? first : &none);
  VECTOR_EACH (view, process->threads) {
    if (view != first && !view->record.exited) add_thread(from, view);
  }
}

double process_idle_seconds(const process_view *process) {
  uint64_t progress_at = started_at(process);
  VECTOR_EACH (view, process->threads) {
    const site_record *site = thread_site(view, view->record.site);
    bool polls = site && process_function(process, site->function)->kind == FUNCTION_POLL;
    progress_at =
        later(later(progress_at, view->record.left_at), polls ? 0 : view->record.entered_at);
  }
  return process->record.off_at ? 0 : process_span(process, progress_at, process->last_known_at);
}

static void add_request(const source *from, const request_record *request) {
  bool collective = request->kind == REQUEST_COLLECTIVE;
  bool has_tag = request->kind == REQUEST_SEND || request->kind == REQUEST_RECEIVE;
  operation_status operation = {
      .with = envelope_on(from, request->communicator, request->peer,
                          has_tag && request->tag >= TAG_ANY ? request->tag : TAG_NONE),
      .sequence = request->sequence,
      .waiter = request->waiter - 1,
      .kind = request->kind <= REQUEST_OTHER ? (uint8_t)request->kind : REQUEST_OTHER,
      .collective = collective ? (uint8_t)request->tag : OPERATION_NONE,
      .is_request = true};
  const thread_view *thread = process_thread(from->process, request->thread);
  const site_record *site = thread ? thread_site(thread, request->site) : NULL;
  if (site) {
    operation.function =
        table_text(from->job->texts, process_function(from->process, site->function)->name);
    operation.place = site_place(from->process, site);
  }
  *VECTOR_ADD(from->rank->operations) = operation;
}

static int by_peer(const void *a, const void *b) {
  const operation_status *first = a, *second = b;
  if (first->with.peer != second->with.peer) return COMPARE(first->with.peer, second->with.peer);
  if (first->kind != second->kind) return COMPARE(second->kind, first->kind);
  return COMPARE(first->with.tag, second->with.tag);
}

static int by_rank(const void *a, const void *b) {
  return COMPARE(((const peer_traffic *)a)->rank, ((const peer_traffic *)b)->rank);
}

static void add_traffic(rank_status *rank, const process_view *process) {
  VECTOR_EACH (view, process->threads) {
    VECTOR_RESERVE(rank->traffic, rank->traffic.count + view->peers.count);
    VECTOR_EACH (peer, view->peers) {
      *VECTOR_ADD(rank->traffic) = (peer_traffic){(*peer)->rank, (uint32_t)(*peer)->messages_sent,
                                                  (uint32_t)(*peer)->messages_received};
    }
  }
  VECTOR_SORT(rank->traffic, by_rank);
  size_t kept = 0;
  VECTOR_EACH (entry, rank->traffic) {
    peer_traffic *last = kept ? &rank->traffic.items[kept - 1] : NULL;
    if (last && last->rank == entry->rank) {
      last->sent += entry->sent;
      last->received += entry->received;
    } else {
      rank->traffic.items[kept++] = *entry;
    }
  }
  rank->traffic.count = kept;
}

static void add_memberships(job_status *job, const process_view *process) {
  VECTOR_EACH (each, process->communicators) {
    const communicator_record *communicator = *each;
    if (!communicator->identity) continue;
    *VECTOR_ADD(job->memberships) = (membership){
        communicator->identity, communicator->collectives, process->rank,
        members_of(process, communicator->group) + members_of(process, communicator->remote_group),
        communicator->remote_group != NO_ID};
  }
}

rank_status *status_add_process(job_status *job, const process_view *process) {
  const process_record *record = &process->record;
  rank_status *rank = VECTOR_ADD(job->ranks);
  *rank = (rank_status){
      .rank = process->rank,
      .host = table_text(job->texts, process->node->host),
      .state = process->state,
      .state_certain = process->state_certain,
      .exited = record->state == PROCESS_EXITED,
      .abort_code = record->abort_code,
      .buffered = record->flags & PROCESS_BUFFERED,
      .recording_off = record->off_at != 0,
      .many_threads = record->flags & PROCESS_MANY_THREADS,
      .partial = process_is_partial(process),
      .counts_exact = !record->off_at && !record->off_ticks && !record->discarded_at &&
                      !(record->losses & ~LOST_TRACE_END) && !process->damaged,
      .beating =
          process->state == RANK_RUNNING &&
          process_span(process, process->latest.ticks, process->last_known_at) < OVERDUE_SECONDS,
      .idle_seconds = process_idle_seconds(process),
      .known_at = (double)process_wall_ns(process, process->last_known_at) / 1e9,
      .data_age = fmax(0, process->data_age - process_span(process, process->latest.ticks,
                                                           process->last_known_at))};
  if (record->world_size > job->world_size) job->world_size = record->world_size;

  source from = {job, process, rank, allocate(process->communicators.count, sizeof *from.labels)};
  add_threads(&from);
  VECTOR_EACH (request, process->requests) add_request(&from, *request);
  VECTOR_SORT(rank->operations, by_peer);
  add_traffic(rank, process);
  add_memberships(job, process);
  free(from.labels);
  return rank;
}
