/* Merges the timer trees of all threads and ranks into one tree for each component. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"
#include "cli/support/text.h"

/* Each row of the report spells out its whole path, so a deeper tree would be quadratic. */
enum { MOST_DEPTH = 500 };

/* A region may begin before MPI_Init, or end after MPI_Finalize. */
typedef enum extent { WHOLE, IN_RUN, EXTENTS } extent;

typedef struct region_times {
  double seconds, self_seconds, mpi_seconds, work_seconds;
} region_times;

/* A node of a worker's tree. Its key is a region_key. */
typedef struct region_sum {
  region_profile row;
  /* Of the thread in hand, and of the process's slowest so far. */
  region_times thread[EXTENTS], slowest[EXTENTS];
  bool touched;
} region_sum;

typedef struct region_key {
  uint32_t component_key, parent;
  char name[];
} region_key;

typedef struct node_times {
  double child_seconds, child_mpi_seconds, own_mpi_seconds;
} node_times;

/* One of the region_records of the thread in hand. */
typedef struct thread_node {
  uint32_t number; /* in the worker's tree; if it is no region, that of its nearest ancestor */
  uint32_t depth;
  bool real;
  node_times times[EXTENTS];
} thread_node;

typedef struct region_worker {
  hash_table *tree;
  VECTOR(thread_node) nodes;
  VECTOR(uint32_t) touched;
  VECTOR(uint64_t) key;
  bool too_deep;
} region_worker;

typedef struct region_sums {
  VECTOR(region_worker) workers;
} region_sums;

static void *start_sums(size_t workers) {
  region_sums *all = allocate(1, sizeof *all);
  while (workers-- > 0) VECTOR_ADD(all->workers)->tree = table_create(sizeof(region_sum));
  return all;
}

static uint32_t tree_node(region_worker *worker, uint32_t component_key, uint32_t parent,
                          const char *name) {
  size_t length = strlen(name), size = sizeof(region_key) + length;
  VECTOR_RESERVE(worker->key, size / sizeof(uint64_t) + 1);
  region_key *key = (region_key *)worker->key.items;
  *key = (region_key){component_key, parent};
  memcpy(key->name, name, length);
  return table_intern(worker->tree, key, size);
}

static void keep_longer_pass(struct long_pass *kept, const struct long_pass *other) {
  if (other->seconds > kept->seconds ||
      (other->seconds == kept->seconds && other->rank < kept->rank))
    *kept = *other;
}

static void add_passes(region_profile *row, const process_view *process, const thread_view *thread,
                       const region_record *region) {
  region_record with_open = *region;
  uint64_t clock = process_last_clock(process);
  if (region->opened && clock > region->opened && clock - region->opened > region->longest_ticks)
    with_open.longest_ticks = clock - region->opened;
  counters_add(row->counters, process, &with_open.header);
  if (thread->number != process->record.main_thread) return;
  keep_longer_pass(&row->long_pass,
                   &(struct long_pass){process_seconds(process, region->longest_ticks),
                                       process_seconds(process, region->ticks),
                                       region->longest_pass, region->calls, process->rank,
                                       process_name(process, region->name)->routine != 0});
}

/* Gives each record its place in the worker's tree. An MPI_Pcontrol name that was never confirmed
 * is spliced out, and so is a region that has not been entered with recording on. */
static void place_regions(region_worker *worker, const visited_process *from,
                          const thread_view *thread) {
  worker->nodes.count = 0;
  *VECTOR_ADD(worker->nodes) = (thread_node){.number = NO_ID};
  for (size_t id = 1; id < thread->regions.count; id++) {
    const region_record *region = thread->regions.items[id];
    thread_node node = worker->nodes.items[region->parent];
    const char *name = process_name_text(from->process, region->name);
    node.real = name && (region->calls || region->ticks || region->opened);
    if (node.real && node.depth == MOST_DEPTH) {
      worker->too_deep = true;
      node.real = false;
    }
    if (node.real) {
      node.number = tree_node(worker, from->facts->component_key, node.number, name);
      node.depth++;
      region_sum *sum = table_value(worker->tree, node.number);
      sum->row.calls += region->calls;
      add_passes(&sum->row, from->process, thread, region);
      sum->row.throttled |=
          (process_name(from->process, region->name)->flags & NAME_THROTTLED) != 0;
      if (!sum->touched) *VECTOR_ADD(worker->touched) = node.number;
      sum->touched = true;
    }
    *VECTOR_ADD(worker->nodes) = node;
  }
}

/* A release without the marks, and a process whose run is its life, leave regions whole. */
static bool marks_window(const process_view *process) {
  size_t mark = (offsetof(region_record, early_ticks) - offsetof(region_record, calls)) / 8;
  return !(process->lacks_counters[RECORD_REGION] >> mark & 1) &&
         !(process->record.flags & PROCESS_WITHOUT_MPI);
}

/* Cuts a region's time, and its own time in MPI, down to what lies within the run. */
static void cut_to_run(const process_view *process, const region_record *region, double *seconds,
                       double *mpi_seconds) {
  if (!process->record.window_opened_at) {
    *seconds = *mpi_seconds = 0;
  } else if (process->record.window_closed_at) {
    *seconds = process_seconds(process, region->closing_ticks);
    *mpi_seconds = process_seconds(process, region->closing_mpi_ticks);
  }
  *seconds = fmax(0, *seconds - process_seconds(process, region->early_ticks));
  *mpi_seconds = fmax(0, *mpi_seconds - process_seconds(process, region->early_mpi_ticks));
}

/* Goes from children to parents, which have lower ids. */
static void time_regions(region_worker *worker, const process_view *process,
                         const thread_view *thread, extent part) {
  double open_call = open_call_seconds(process, thread);
  for (size_t id = thread->regions.count; id-- > 1;) {
    const region_record *region = thread->regions.items[id];
    const thread_node *place = &worker->nodes.items[id];
    node_times *node = &worker->nodes.items[id].times[part];
    node_times *parent = &worker->nodes.items[region->parent].times[part];
    double seconds = process_seconds(process, region->ticks);
    double own_mpi = process_seconds(process, region->mpi_ticks);
    if (region->opened) {
      seconds += process_span(process, region->opened, process_last_clock(process));
      own_mpi += open_call;
      open_call = 0;
    }
    if (part == IN_RUN && marks_window(process)) cut_to_run(process, region, &seconds, &own_mpi);
    node->own_mpi_seconds += own_mpi;
    if (!place->real) {
      parent->child_seconds += node->child_seconds;
      parent->child_mpi_seconds += node->child_mpi_seconds;
      parent->own_mpi_seconds += node->own_mpi_seconds;
      continue;
    }
    double self = fmax(0, seconds - node->child_seconds);
    double mpi = fmin(seconds, node->own_mpi_seconds + node->child_mpi_seconds);
    region_times *times = &((region_sum *)table_value(worker->tree, place->number))->thread[part];
    times->seconds += seconds;
    times->self_seconds += self;
    times->mpi_seconds += mpi;
    times->work_seconds += fmax(0, self - node->own_mpi_seconds);
    parent->child_seconds += seconds;
    parent->child_mpi_seconds += mpi;
  }
}

static void keep_slowest_thread(region_worker *worker) {
  VECTOR_EACH (node, worker->nodes) {
    if (!node->real) continue;
    region_sum *sum = table_value(worker->tree, node->number);
    if (sum->thread[WHOLE].seconds > sum->slowest[WHOLE].seconds)
      memcpy(sum->slowest, sum->thread, sizeof sum->slowest);
    memset(sum->thread, 0, sizeof sum->thread);
  }
}

static void merge_rows(region_profile *row, const region_profile *more) {
  bool first = row->ranks == 0;
  keep_extreme(first, -1, &row->min_seconds, &row->min_rank, more->min_seconds, more->min_rank);
  keep_extreme(first, 1, &row->max_seconds, &row->max_rank, more->max_seconds, more->max_rank);
  keep_extreme(first, 1, &row->max_work_seconds, &row->max_work_rank, more->max_work_seconds,
               more->max_work_rank);
  row->ranks += more->ranks;
  row->calls += more->calls;
  row->seconds += more->seconds;
  row->self_seconds += more->self_seconds;
  row->mpi_seconds += more->mpi_seconds;
  row->work_seconds += more->work_seconds;
  row->run_seconds += more->run_seconds;
  row->run_mpi_seconds += more->run_mpi_seconds;
  row->run_work_seconds += more->run_work_seconds;
  row->throttled |= more->throttled;
  keep_longer_pass(&row->long_pass, &more->long_pass);
}

static void add_process(void *sums, const visited_process *from) {
  region_sums *all = sums;
  region_worker *worker = &all->workers.items[from->worker];
  int rank = from->process->rank;
  worker->touched.count = 0;
  VECTOR_EACH (thread, from->process->threads) {
    place_regions(worker, from, thread);
    time_regions(worker, from->process, thread, WHOLE);
    time_regions(worker, from->process, thread, IN_RUN);
    keep_slowest_thread(worker);
  }
  VECTOR_EACH (number, worker->touched) {
    region_sum *sum = table_value(worker->tree, *number);
    const region_times *times = &sum->slowest[WHOLE], *in_run = &sum->slowest[IN_RUN];
    merge_rows(&sum->row, &(region_profile){.ranks = 1,
                                            .seconds = times->seconds,
                                            .self_seconds = times->self_seconds,
                                            .mpi_seconds = times->mpi_seconds,
                                            .min_seconds = times->seconds,
                                            .max_seconds = times->seconds,
                                            .min_rank = rank,
                                            .max_rank = rank,
                                            .work_seconds = times->work_seconds,
                                            .run_seconds = in_run->seconds,
                                            .run_mpi_seconds = in_run->mpi_seconds,
                                            .run_work_seconds = in_run->work_seconds,
                                            .max_work_seconds = in_run->work_seconds,
                                            .max_work_rank = rank});
    memset(sum->slowest, 0, sizeof sum->slowest);
    sum->touched = false;
  }
}

static void merge_tree(region_worker *into, const region_worker *from) {
  uint32_t count = table_count(from->tree), *numbers = allocate(count, sizeof *numbers);
  for (uint32_t i = 0; i < count; i++) {
    const region_key *key = table_key(from->tree, i, NULL);
    numbers[i] = tree_node(into, key->component_key,
                           key->parent == NO_ID ? NO_ID : numbers[key->parent], key->name);
    region_profile *row = table_value(into->tree, numbers[i]);
    const region_profile *more = table_value(from->tree, i);
    merge_rows(row, more);
    counters_merge(RECORD_REGION, row->counters, more->counters);
  }
  into->too_deep |= from->too_deep;
  free(numbers);
}

/* Siblings together, longest first; the roots come last, as NO_ID is the greatest parent. */
static int by_family(const void *left, const void *right, void *tree) {
  const region_profile *a = table_value(tree, *(const uint32_t *)left);
  const region_profile *b = table_value(tree, *(const uint32_t *)right);
  if (a->parent != b->parent) return COMPARE(a->parent, b->parent);
  if (a->component != b->component) return COMPARE(a->component, b->component);
  return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds) : strcmp(a->name, b->name);
}

typedef struct family_tree {
  hash_table *rows;
  uint32_t count;
  uint32_t *order;       /* by_family */
  uint32_t *first_child; /* for each row, and last for the roots: an index into `order` */
} family_tree;

static region_path path_below(profile *model, uint32_t parent, const char *name) {
  region_path above = parent == NO_ID ? (region_path){0} : model->regions.items[parent].path;
  const char **names = allocate(above.count + 1, sizeof *names);
  for (size_t i = 0; i < above.count; i++) names[i] = above.items[i];
  names[above.count] = name;
  return (region_path){names, above.count + 1};
}

static void list_children(const family_tree *tree, uint32_t parent, uint32_t listed_as,
                          profile *model) {
  for (uint32_t at = tree->first_child[parent == NO_ID ? tree->count : parent]; at < tree->count;
       at++) {
    region_profile row = *(region_profile *)table_value(tree->rows, tree->order[at]);
    if (row.parent != parent) break;
    row.parent = listed_as;
    row.depth = listed_as == NO_ID ? 0 : model->regions.items[listed_as].depth + 1;
    row.path = path_below(model, listed_as, row.name);
    *VECTOR_ADD(model->regions) = row;
    list_children(tree, tree->order[at], (uint32_t)model->regions.count - 1, model);
  }
}

static void list_regions(hash_table *rows, profile *model) {
  uint32_t count = table_count(rows);
  family_tree tree = {rows, count, allocate(count, sizeof(uint32_t)),
                      allocate(count + 1, sizeof(uint32_t))};
  for (uint32_t i = 0; i < count; i++) {
    const region_key *key = table_key(rows, i, NULL);
    region_profile *row = table_value(rows, i);
    row->name = table_text(model->texts, key->name);
    row->parent = key->parent;
    row->component = model->component_map->component_of[key->component_key];
    row->mean_seconds = row->seconds / row->ranks;
    row->mean_self_seconds = row->self_seconds / row->ranks;
    row->mean_work_seconds = row->work_seconds / row->ranks;
    row->mean_mpi_seconds = row->mpi_seconds / row->ranks;
    row->component_mean_seconds =
        row->seconds / fmax(1, model->components.items[row->component].load.ranks);
    row->spread = row->seconds > 0 ? row->max_seconds / row->component_mean_seconds - 1 : 0;
    row->mean_run_seconds = row->run_seconds / row->ranks;
    row->mpi_share = row->run_seconds > 0 ? fmin(1, row->run_mpi_seconds / row->run_seconds) : 0;
    model->run.regions_overhang |=
        row->mean_seconds - row->mean_run_seconds > 0.01 * model->run.seconds;
    tree.order[i] = i;
  }
  qsort_r(tree.order, count, sizeof *tree.order, by_family, rows);
  for (uint32_t at = count; at-- > 0;) {
    uint32_t parent = ((region_profile *)table_value(rows, tree.order[at]))->parent;
    tree.first_child[parent == NO_ID ? count : parent] = at;
  }
  list_children(&tree, NO_ID, NO_ID, model);
  FREE_ALL(tree.order, tree.first_child);
}

static void warn_of_throttling(profile *model) {
  enum { MOST_NAMED = 20 };
  hash_table *names = table_create(0);
  VECTOR_EACH (region, model->regions) {
    if (region->throttled) table_text(names, region->name);
  }
  uint32_t count = table_count(names);
  text_builder list;
  FILE *out = text_begin(&list);
  for (uint32_t i = 0; i < count && i < MOST_NAMED; i++)
    fprintf(out, "%s%s", i ? ", " : "", (const char *)table_key(names, i, NULL));
  if (count > MOST_NAMED) fprintf(out, " and %u more", count - MOST_NAMED);
  char *text = text_end(&list);
  if (count)
    profile_warn(model,
                 "tiny routines that were called very often switched their timers off, so "
                 "their figures are too low and their later time is their callers': %s",
                 text);
  free(text);
  table_destroy(names);
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)everyone;
  region_sums *all = sums;
  region_worker *first = all->workers.items;
  for (size_t i = 1; i < all->workers.count; i++) merge_tree(first, first + i);
  list_regions(first->tree, model);
  if (first->too_deep)
    profile_warn(model, "regions nested more than %d deep count as self time at that depth",
                 MOST_DEPTH);
  warn_of_throttling(model);
  VECTOR_EACH (worker, all->workers) {
    table_destroy(worker->tree);
    FREE_ALL(worker->nodes.items, worker->touched.items, worker->key.items);
  }
  FREE_ALL(all->workers.items, all);
}

const collector regions_collector = {start_sums, add_process, finish_sums};
