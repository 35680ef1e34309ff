#include "cli/analyse/status/status.h"

#include <math.h>
#include <string.h>

#include "cli/analyse/rank_names.h"

/* A rank whose last heartbeat is newer than this was alive when the signal came. */
static const double MOMENT_SECONDS = 2;

typedef struct gathering {
  job_status *job;
  bool before_signal;
  pthread_mutex_t lock;
} gathering;

const char *status_keep(job_status *job, char *text) { return table_take_text(job->texts, text); }

static bool only_just_died(const process_view *process) {
  double unflushed = process->record.flags & PROCESS_BUFFERED ? process->record.flush_seconds : 0;
  return process->state == RANK_DIED && process->record.state == PROCESS_RUNNING &&
         process->data_age < MOMENT_SECONDS + unflushed;
}

static void gather(void *context, size_t worker, const process_view *process) {
  (void)worker;
  gathering *all = context;
  if (all->job->own_component_map) component_map_add(all->job->own_component_map, process);
  pthread_mutex_lock(&all->lock);
  rank_status *rank = status_add_process(all->job, process);
  if (all->before_signal && only_just_died(process)) rank->state = RANK_RUNNING;
  pthread_mutex_unlock(&all->lock);
}

static int by_rank(const void *a, const void *b) {
  return COMPARE(((const rank_status *)a)->rank, ((const rank_status *)b)->rank);
}

const rank_status *status_rank(const job_status *job, int rank) {
  if (rank >= 0 && (size_t)rank < job->ranks.count && job->ranks.items[rank].rank == rank)
    return &job->ranks.items[rank];
  rank_status key = {.rank = rank};
  return bsearch(&key, job->ranks.items, job->ranks.count, sizeof key, by_rank);
}

static void count_ranks(job_status *job) {
  int next = 0;
  VECTOR_EACH (rank, job->ranks) {
    job->in_state[rank->state]++;
    if (rank->rank > next) rank_list_add(&job->missing, next, rank->rank - 1);
    next = rank->rank + 1;
  }
  if (next < job->world_size) rank_list_add(&job->missing, next, job->world_size - 1);
  if (next > job->world_size) job->world_size = next;
}

static void warn_of_partial_records(job_status *job) {
  rank_list partial = {0};
  VECTOR_EACH (rank, job->ranks) {
    if (rank->partial) rank_list_add(&partial, rank->rank, rank->rank);
  }
  if (partial.count == 0) return;
  char *ranks = ranks_phrase(job->component_map, &partial);
  *VECTOR_ADD(job->warnings) =
      status_keep(job, format_text("the record of %s is partial, so a call or a request may not "
                                   "show; 'mpitap report' says why",
                                   ranks));
  free(ranks);
  rank_list_free(&partial);
}

static int by_age(const void *a, const void *b) {
  const node_status *first = a, *second = b;
  if (first->running != second->running) return COMPARE(second->running, first->running);
  if (first->data_age != second->data_age) return COMPARE(second->data_age, first->data_age);
  return strcmp(first->host, second->host);
}

static void list_nodes(job_status *job) {
  hash_table *hosts = table_create(0);
  VECTOR_EACH (rank, job->ranks) {
    uint32_t index = table_intern(hosts, &rank->host, sizeof rank->host);
    if (index == job->nodes.count)
      *VECTOR_ADD(job->nodes) = (node_status){.host = rank->host, .data_age = rank->data_age};
    node_status *node = &job->nodes.items[index];
    rank_list_add(&node->ranks, rank->rank, rank->rank);
    node->buffered |= rank->buffered;
    if (rank->state == RANK_RUNNING) {
      node->data_age = node->running ? fmax(node->data_age, rank->data_age) : rank->data_age;
      node->running = true;
    } else if (!node->running) {
      node->data_age = fmin(node->data_age, rank->data_age);
    }
  }
  table_destroy(hosts);
  VECTOR_SORT(job->nodes, by_age);
}

job_status *status_build(run *source, const status_options *options) {
  static const status_options as_it_is;
  if (!options) options = &as_it_is;
  job_status *job = allocate(1, sizeof *job);
  job->own_component_map = options->component_map ? NULL : component_map_create(NULL);
  job->component_map = options->component_map ? options->component_map : job->own_component_map;
  job->source = source;
  job->texts = table_create(0);
  gathering all = {job, options->before_signal, PTHREAD_MUTEX_INITIALIZER};
  if (run_visit(source, gather, &all) == 0) {
    status_destroy(job);
    return NULL;
  }
  if (job->own_component_map) component_map_finish(job->own_component_map);
  VECTOR_SORT(job->ranks, by_rank);
  VECTOR_EACH (rank, job->ranks) {
    if (!options->only || rank_list_contains(options->only, rank->rank))
      *VECTOR_ADD(job->selected) = rank;
  }
  count_ranks(job);
  list_nodes(job);
  warn_of_partial_records(job);
  status_group(job, options->only);
  status_diagnose(job);
  VECTOR_EACH (warning, source->warnings)
    *VECTOR_ADD(job->warnings) = table_text(job->texts, *warning);
  return job;
}

void status_destroy(job_status *job) {
  if (!job) return;
  VECTOR_EACH (rank, job->ranks) {
    FREE_ALL(rank->threads.items, rank->operations.items, rank->traffic.items);
  }
  VECTOR_EACH (node, job->nodes) rank_list_free(&node->ranks);
  VECTOR_EACH (group, job->groups) rank_list_free(&group->ranks);
  VECTOR_EACH (entry, job->diagnoses) rank_list_free(&entry->ranks);
  rank_list_free(&job->missing);
  FREE_ALL(job->ranks.items, (void *)job->selected.items, job->memberships.items, job->nodes.items,
           job->groups.items, job->diagnoses.items, job->deadlock.items, job->mismatched.items,
           job->warnings.items);
  component_map_destroy(job->own_component_map);
  table_destroy(job->texts);
  free(job);
}
