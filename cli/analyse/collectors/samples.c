/* Sums samples by routine and by line, for each component and for each region, and by stack. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"
#include "cli/read/samples.h"
#include "cli/support/units.h"

typedef enum row_kind { ROUTINE, LINE, REGION_ROUTINE, REGION_LINE, ROW_KINDS } row_kind;

/* The symbols keep each text once, so a key can hold its address. A worker's keys have a
 * component_key's number and one of its own paths where the merged ones have a component and a
 * region. */
typedef struct row_key {
  const char *name, *file, *module;
  uint32_t kind, line, component, region;
} row_key;

typedef struct row_sum {
  sample_row row;
  double rank_seconds; /* of the process in hand */
} row_sum;

/* Only `count` frames are part of the key. */
typedef struct spot_key {
  uint32_t component, path;
  code_frame frames[MOST_SAMPLE_FRAMES];
} spot_key;

/* The rows that the samples of one address or stack go to, or NO_ID. It spares looking up the
 * same frames for each rank. */
typedef struct spot {
  bool known;
  uint32_t rows[ROW_KINDS], callers[2], stack;
} spot;

/* A path of regions is its parent's number and then its last name. */
typedef struct path_key {
  uint32_t component, parent;
  char name[];
} path_key;

typedef struct sample_worker {
  hash_table *spots, *rows, *paths;
  hash_table *stacks; /* a component and then the routines, all as pointers -> sampled_stack */
  VECTOR(uint32_t) touched;
  VECTOR(uint32_t) ranks; /* the component of each that was sampled */
  int ranks_with_stacks;
  double process_seconds, missed_seconds;
} sample_worker;

typedef VECTOR(sample_worker) sample_sums;

static void *start_sums(size_t workers) {
  sample_sums *all = allocate(1, sizeof *all);
  while (workers-- > 0)
    *VECTOR_ADD(*all) = (sample_worker){table_create(sizeof(spot)), table_create(sizeof(row_sum)),
                                        table_create(sizeof(uint32_t)),
                                        .stacks = table_create(sizeof(sampled_stack))};
  return all;
}

/* ---- One process ---- */

static uint32_t path_number(hash_table *paths, uint32_t component, uint32_t parent,
                            const char *name) {
  size_t length = strlen(name);
  path_key *key = allocate(1, sizeof *key + length);
  *key = (path_key){component, parent};
  memcpy(key->name, name, length);
  uint32_t number = table_intern(paths, key, sizeof *key + length);
  free(key);
  return number;
}

/* For each of a thread's regions, its path or NO_ID. The caller frees. */
static uint32_t *paths_of(sample_worker *worker, const visited_process *from,
                          const thread_view *thread) {
  uint32_t *paths = allocate(thread->regions.count + 1, sizeof *paths);
  paths[0] = NO_ID;
  for (size_t id = 1; id < thread->regions.count; id++) {
    const region_record *region = thread->regions.items[id];
    const char *name = process_name_text(from->process, region->name);
    paths[id] = paths[region->parent];
    if (name) paths[id] = path_number(worker->paths, from->facts->component_key, paths[id], name);
  }
  return paths;
}

static uint32_t row_number(sample_worker *worker, row_kind kind, const spot_key *where,
                           sampled_place at) {
  bool is_line = kind == LINE || kind == REGION_LINE, by_region = kind >= REGION_ROUTINE;
  if ((by_region && where->path == NO_ID) || (is_line && !at.place->file)) return NO_ID;
  row_key key = {at.routine,
                 !is_line && at.place->routine_file ? at.place->routine_file : at.place->file,
                 at.module,
                 kind,
                 is_line ? (uint32_t)at.place->line : 0,
                 where->component,
                 by_region ? where->path : NO_ID};
  uint32_t number = table_intern(worker->rows, &key, sizeof key);
  if (is_line) ((row_sum *)table_value(worker->rows, number))->row.place = at.place;
  return number;
}

static uint32_t stack_number(sample_worker *worker, const process_view *process,
                             const spot_key *where, size_t count) {
  VECTOR(const char *) key = {0};
  *VECTOR_ADD(key) = (const char *)(uintptr_t)where->component;
  while (count-- > 0) {
    sampled_place at = sampled_place_of(process, where->frames[count]);
    /* A module without names would stand for each of its frames. */
    if (!at.place->routine && key.items[key.count - 1] == at.routine) continue;
    size_t length = 0;
    for (const code_place *place = at.place; place; place = place->inlined_at) length++;
    VECTOR_RESERVE(key, key.count + length);
    size_t next = key.count += length;
    for (const code_place *place = at.place; place; place = place->inlined_at)
      key.items[--next] = place->routine ? place->routine : at.routine;
  }
  uint32_t number = table_intern(worker->stacks, (void *)key.items, key.count * sizeof(char *));
  free((void *)key.items);
  return number;
}

/* With stacks, a line of the program takes in the libraries that it calls. */
static spot place_spot(sample_worker *worker, const process_view *process, const spot_key *where,
                       size_t count) {
  bool has_stacks = process->sampler->most_frames > 1;
  sampled_place leaf = sampled_place_of(process, where->frames[0]);
  sampled_place own = has_stacks ? first_own_place(process, where->frames, count) : leaf;
  spot found = {true, .callers = {NO_ID, NO_ID}, NO_ID};
  for (row_kind kind = 0; kind < ROW_KINDS; kind++)
    found.rows[kind] =
        row_number(worker, kind, where, kind == LINE || kind == REGION_LINE ? own : leaf);
  if (own.place != leaf.place) {
    found.callers[0] = row_number(worker, ROUTINE, where, own);
    found.callers[1] = row_number(worker, REGION_ROUTINE, where, own);
  }
  if (has_stacks) found.stack = stack_number(worker, process, where, count);
  return found;
}

static void add_to_spot(sample_worker *worker, const spot *where, uint64_t samples,
                        double seconds) {
  for (row_kind kind = 0; kind < ROW_KINDS; kind++) {
    if (where->rows[kind] == NO_ID) continue;
    row_sum *sum = table_value(worker->rows, where->rows[kind]);
    if (sum->rank_seconds == 0) *VECTOR_ADD(worker->touched) = where->rows[kind];
    sum->rank_seconds += seconds;
    sum->row.samples += samples;
  }
  for (size_t i = 0; i < COUNT_OF(where->callers); i++) {
    if (where->callers[i] == NO_ID) continue;
    sample_row *caller = table_value(worker->rows, where->callers[i]);
    caller->library_samples += samples;
    caller->library_seconds += seconds;
  }
  if (where->stack == NO_ID) return;
  sampled_stack *stack = table_value(worker->stacks, where->stack);
  stack->samples += samples;
  stack->seconds += seconds;
}

/* `paths` has paths_of for each of the process's threads, made on first use. */
static void add_sample(sample_worker *worker, const visited_process *from, uint32_t **paths,
                       const sample_record *sample) {
  const process_view *process = from->process;
  const thread_view *thread = process_thread(process, sample->thread);
  spot_key key;
  key.component = from->facts->component_key;
  key.path = NO_ID;
  if (sample->region && thread && thread_region(thread, sample->region)) {
    uint32_t **known = &paths[thread - process->threads.items];
    if (!*known) *known = paths_of(worker, from, thread);
    key.path = (*known)[sample->region];
  }
  size_t count = sample_frame_count(sample);
  for (size_t i = 0; i < count; i++) key.frames[i] = process_frame(process, sample->frames[i]);
  /* A stack of one frame must not be taken for another rank's flat sample. */
  size_t length = count;
  if (count == 1 && process->sampler->most_frames > 1) key.frames[length++] = 0;
  size_t size = offsetof(spot_key, frames) + length * sizeof(code_frame);
  spot *where = table_at(worker->spots, &key, size);
  if (!where->known) *where = place_spot(worker, process, &key, count);
  add_to_spot(worker, where, sample->samples, (double)sample->cpu_ns / 1e9);
}

static void merge_rows(sample_row *row, const sample_row *more) {
  if (more->seconds > 0)
    keep_extreme(row->seconds == 0, 1, &row->max_seconds, &row->max_rank, more->max_seconds,
                 more->max_rank);
  row->samples += more->samples;
  row->seconds += more->seconds;
  row->library_samples += more->library_samples;
  row->library_seconds += more->library_seconds;
}

static void add_process(void *sums, const visited_process *from) {
  sample_worker *worker = &((sample_sums *)sums)->items[from->worker];
  const process_view *process = from->process;
  const sampler_record *sampler = process->sampler;
  if (!sampler) return;
  *VECTOR_ADD(worker->ranks) = from->facts->component_key;
  worker->ranks_with_stacks += sampler->most_frames > 1;
  worker->process_seconds += (double)sampler->process_ns / 1e9;
  worker->missed_seconds +=
      fmax(0, (double)sampler->process_ns - (double)sampler->sampled_ns) / 1e9;

  uint32_t **paths = (uint32_t **)allocate(process->threads.count, sizeof *paths);
  VECTOR_EACH (sample, process->samples) {
    if ((*sample)->cpu_ns) add_sample(worker, from, paths, *sample);
  }
  for (size_t i = 0; i < process->threads.count; i++) free(paths[i]);
  free((void *)paths);

  VECTOR_EACH (number, worker->touched) {
    row_sum *sum = table_value(worker->rows, *number);
    merge_rows(&sum->row, &(sample_row){.seconds = sum->rank_seconds,
                                        .max_seconds = sum->rank_seconds,
                                        .max_rank = process->rank});
    sum->rank_seconds = 0;
  }
  worker->touched.count = 0;
}

/* ---- All workers ---- */

/* Sets the value of each of a worker's paths to its region, or else to that of its parent.
 * `regions` numbers the model's paths in the model's order. */
static void match_paths(const sample_worker *worker, hash_table *regions, const profile *model) {
  for (uint32_t i = 0; i < table_count(worker->paths); i++) {
    const path_key *key = table_key(worker->paths, i, NULL);
    uint32_t parent =
        key->parent == NO_ID ? NO_ID : *(uint32_t *)table_value(worker->paths, key->parent);
    uint32_t region =
        path_number(regions, model->component_map->component_of[key->component], parent, key->name);
    *(uint32_t *)table_value(worker->paths, i) = region < model->regions.count ? region : parent;
  }
}

static void merge_worker_rows(const sample_worker *worker, hash_table *rows, const profile *model) {
  for (uint32_t i = 0; i < table_count(worker->rows); i++) {
    row_key key = *(const row_key *)table_key(worker->rows, i, NULL);
    key.component = model->component_map->component_of[key.component];
    if (key.region != NO_ID) key.region = *(uint32_t *)table_value(worker->paths, key.region);
    if (key.kind >= REGION_ROUTINE && key.region == NO_ID) continue;
    const sample_row *more = table_value(worker->rows, i);
    sample_row *row = table_at(rows, &key, sizeof key);
    if (!row->name)
      *row = (sample_row){key.name,      key.file,   key.module,    more->place,
                          key.component, key.region, .max_rank = -1};
    merge_rows(row, more);
  }
}

static void merge_worker_stacks(const sample_worker *worker, profile *model) {
  sample_profile *sampled = &model->sampled;
  for (uint32_t i = 0; i < table_count(worker->stacks); i++) {
    size_t size;
    const void *key = table_key(worker->stacks, i, &size);
    uint32_t number = table_intern(sampled->stack_keys, key, size);
    const char *const *kept = (const char *const *)table_key(sampled->stack_keys, number, NULL);
    if (number == sampled->stacks.count)
      *VECTOR_ADD(sampled->stacks) =
          (sampled_stack){model->component_map->component_of[(uintptr_t)kept[0]], kept + 1,
                          .depth = size / sizeof *kept - 1};
    const sampled_stack *more = table_value(worker->stacks, i);
    sampled->stacks.items[number].samples += more->samples;
    sampled->stacks.items[number].seconds += more->seconds;
  }
}

static int compare_texts(const char *a, const char *b) { return strcmp(a ? a : "", b ? b : ""); }

static int longest_row_first(const void *left, const void *right) {
  const sample_row *a = left, *b = right;
  int order = COMPARE(b->seconds, a->seconds);
  if (!order) order = compare_texts(a->name, b->name);
  if (!order) order = compare_texts(a->file, b->file);
  if (!order) order = COMPARE(a->component, b->component);
  return order ? order : COMPARE(a->region, b->region);
}

static int longest_stack_first(const void *a, const void *b) {
  return COMPARE(((const sampled_stack *)b)->seconds, ((const sampled_stack *)a)->seconds);
}

typedef struct component_sum {
  int ranks;
  double seconds;
} component_sum;

static void list_rows(const hash_table *rows, component_sum *components, sample_profile *sampled) {
  sample_rows *lists[ROW_KINDS] = {&sampled->routines, &sampled->lines, &sampled->region_routines,
                                   &sampled->region_lines};
  for (uint32_t i = 0; i < table_count(rows); i++) {
    sample_rows *list = lists[((const row_key *)table_key(rows, i, NULL))->kind];
    *VECTOR_ADD(*list) = *(const sample_row *)table_value(rows, i);
  }
  VECTOR_EACH (routine, sampled->routines) {
    components[routine->component].seconds += routine->seconds;
    sampled->seconds += routine->seconds;
    sampled->samples += routine->samples;
  }
  for (row_kind kind = 0; kind < ROW_KINDS; kind++) {
    VECTOR_EACH (row, *lists[kind]) {
      const component_sum *whole = &components[row->component];
      row->mean_seconds = row->seconds / whole->ranks;
      row->mean_library_seconds = row->library_seconds / whole->ranks;
      row->share = ratio(row->seconds, whole->seconds);
    }
    VECTOR_SORT(*lists[kind], longest_row_first);
  }
  VECTOR_SORT(sampled->stacks, longest_stack_first);
}

/* Each thread ends with a few milliseconds that no sample stands for, and that is no news. */
static void warn_of_missed_time(profile *model, double process_seconds) {
  double missed = model->sampled.missed_seconds;
  if (missed <= 0.05 * process_seconds || missed <= 0.1 * model->sampled.ranks) return;
  profile_warn(model,
               "the routines leave out up to %s, or %s of the CPU time, which was not sampled, as "
               "in threads that live for only milliseconds",
               human_seconds(missed).text, human_percent(missed / process_seconds).text);
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)everyone;
  sample_sums *all = sums;
  sample_profile *sampled = &model->sampled;
  hash_table *rows = table_create(sizeof(sample_row)), *regions = table_create(0);
  component_sum *components = allocate(model->components.count, sizeof *components);
  double process_seconds = 0;
  sampled->stack_keys = table_create(0);
  VECTOR_EACH (region, model->regions)
    path_number(regions, region->component, region->parent, region->name);
  VECTOR_EACH (worker, *all) {
    match_paths(worker, regions, model);
    merge_worker_rows(worker, rows, model);
    merge_worker_stacks(worker, model);
    VECTOR_EACH (component, worker->ranks)
      components[model->component_map->component_of[*component]].ranks++;
    sampled->ranks += (int)worker->ranks.count;
    sampled->ranks_with_stacks += worker->ranks_with_stacks;
    sampled->missed_seconds += worker->missed_seconds;
    process_seconds += worker->process_seconds;
    hash_table *tables[] = {worker->spots, worker->rows, worker->paths, worker->stacks};
    for (size_t i = 0; i < COUNT_OF(tables); i++) table_destroy(tables[i]);
    FREE_ALL(worker->touched.items, worker->ranks.items);
  }
  list_rows(rows, components, sampled);
  warn_of_missed_time(model, process_seconds);
  table_destroy(rows);
  table_destroy(regions);
  FREE_ALL(components, all->items, all);
}

const collector samples_collector = {start_sums, add_process, finish_sums};
