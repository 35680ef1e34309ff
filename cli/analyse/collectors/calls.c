/* Sums the calls by function, by place in the source, and by message size. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"

/* Where the calls of one site_record go. */
typedef struct destination {
  uint32_t function, site; /* numbers in the shared tables */
  bool known, left_out;
} destination;

typedef struct site_sum {
  site_profile row;
  double rank_seconds; /* of the process in hand */
  bool touched;
} site_sum;

typedef struct call_worker {
  hash_table *destinations;    /* function, binding and frames -> destination */
  hash_table *names;           /* a function's name -> its number in the shared table, plus 1 */
  hash_table *sizes;           /* function and class -> size_profile */
  VECTOR(uint32_t) name_of_id; /* for the process in hand */
  VECTOR(uint32_t) touched;
  VECTOR(call_totals) functions;
  VECTOR(site_sum) sites;
} call_worker;

typedef struct call_sums {
  pthread_mutex_t lock;
  hash_table *names;     /* a function's name -> function_kind */
  hash_table *functions; /* name and binding -> function_profile */
  hash_table *sites;     /* name and places -> site_profile */
  VECTOR(call_worker) workers;
} call_sums;

static void *start_sums(size_t workers) {
  call_sums *all = allocate(1, sizeof *all);
  pthread_mutex_init(&all->lock, NULL);
  all->names = table_create(sizeof(function_kind));
  all->functions = table_create(sizeof(function_profile));
  all->sites = table_create(sizeof(site_profile));
  while (workers-- > 0)
    *VECTOR_ADD(all->workers) = (call_worker){.destinations = table_create(sizeof(destination)),
                                              .names = table_create(sizeof(uint32_t)),
                                              .sizes = table_create(sizeof(size_profile))};
  return all;
}

static uint32_t shared_name(call_sums *all, call_worker *worker, const function_record *function) {
  size_t length = strlen(function->name);
  uint32_t *number = table_at(worker->names, function->name, length);
  if (!*number) {
    pthread_mutex_lock(&all->lock);
    *number = table_intern(all->names, function->name, length) + 1;
    *(function_kind *)table_value(all->names, *number - 1) = function->kind;
    pthread_mutex_unlock(&all->lock);
  }
  return *number - 1;
}

/* Programs built for different MPIs may number their functions differently, so go by name. */
static uint32_t name_number(call_sums *all, call_worker *worker, const process_view *process,
                            uint32_t id) {
  if (id > UINT16_MAX) return shared_name(all, worker, process_function(process, id));
  while (worker->name_of_id.count <= id) *VECTOR_ADD(worker->name_of_id) = NO_ID;
  uint32_t *number = &worker->name_of_id.items[id];
  if (*number == NO_ID) *number = shared_name(all, worker, process_function(process, id));
  return *number;
}

/* A site's places, innermost first. An inlined routine is a frame as any other, so that --callers N
 * means the same at every level of optimisation. */
typedef struct call_path {
  const code_place *places[MOST_FRAMES];
  uint32_t modules[MOST_FRAMES];
  size_t count;
  bool through_cxx;
} call_path;

static call_path path_of(const process_view *process, const site_record *site) {
  call_path path = {.places = {site_place(process, site)}};
  const char *setting = process_setting(process, "callers");
  size_t frames = site_frame_count(site), depth = setting ? strtoul(setting, NULL, 10) : frames;
  if (depth < 1 || depth > MOST_FRAMES) depth = MOST_FRAMES;
  path.through_cxx = path.places[0]->through_cxx;
  for (size_t i = 0; i < frames && site->frames[i]; i++) {
    const code_place *place = process_place(process, site->frames[i]);
    for (; place && path.count < depth; place = place->inlined_at) {
      path.modules[path.count] = FRAME_MODULE(process_frame(process, site->frames[i]));
      path.places[path.count++] = place;
    }
  }
  if (!path.count) path.count = 1;
  return path;
}

/* Addresses on one line, as in an unrolled loop or in two programs, are one site. */
static uint32_t shared_site(call_sums *all, uint32_t name, const call_path *path) {
  uintptr_t key[1 + 3 * MOST_FRAMES] = {name}, *end = key + 1;
  for (size_t i = 0; i < path->count; i++) {
    const code_place *place = path->places[i];
    *end++ = (uintptr_t)place->label;
    *end++ = (uintptr_t)place->file;
    *end++ = place->file ? place->offset : path->modules[i];
  }
  uint32_t number = table_intern(all->sites, key, (size_t)(end - key) * sizeof *key);
  site_profile *row = table_value(all->sites, number);
  if (row->place) return number;
  row->function = table_key(all->names, name, NULL);
  row->kind = *(function_kind *)table_value(all->names, name);
  row->place = path->places[0];
  const code_place **callers = allocate(path->count - 1, sizeof *callers);
  for (size_t i = 1; i < path->count; i++) callers[i - 1] = path->places[i];
  row->callers = (caller_list){callers, path->count - 1};
  return number;
}

static destination shared_destination(call_sums *all, const process_view *process,
                                      const site_record *site, uint32_t name) {
  call_path path = path_of(process, site);
  /* As the recorder does where it can tell, leave out what the MPI:: bindings ask for themselves.
   */
  if (path.places[0]->cxx_own && process_function(process, site->function)->kind == FUNCTION_LOCAL)
    return (destination){.known = true, .left_out = true};
  uint32_t key[] = {name,
                    site->binding == BINDING_C && path.through_cxx ? BINDING_CXX : site->binding};
  pthread_mutex_lock(&all->lock);
  destination found = {table_intern(all->functions, key, sizeof key), shared_site(all, name, &path),
                       true, false};
  *(function_profile *)table_value(all->functions, found.function) =
      (function_profile){.function = table_key(all->names, name, NULL),
                         .binding = key[1],
                         .kind = *(function_kind *)table_value(all->names, name)};
  pthread_mutex_unlock(&all->lock);
  return found;
}

static destination destination_of(call_sums *all, call_worker *worker, const process_view *process,
                                  const site_record *site) {
  uint32_t name = name_number(all, worker, process, site->function);
  size_t frames = site_frame_count(site);
  uint64_t key[1 + MOST_FRAMES];
  key[0] = (uint64_t)name << 8 | site->binding;
  for (size_t i = 0; i < frames; i++) key[1 + i] = process_frame(process, site->frames[i]);
  destination *cached = table_at(worker->destinations, key, (1 + frames) * sizeof *key);
  if (!cached->known) {
    *cached = shared_destination(all, process, site, name);
    if (cached->left_out) return *cached;
    while (worker->functions.count <= cached->function) (void)VECTOR_ADD(worker->functions);
    while (worker->sites.count <= cached->site) (void)VECTOR_ADD(worker->sites);
  }
  return *cached;
}

static void add_record(call_totals *sum, const site_record *site, double seconds, bool server) {
  sum->calls += site->calls;
  sum->bytes_sent += site->bytes_sent;
  sum->bytes_received += site->bytes_received;
  sum->failed_polls += site->failed_polls;
  sum->untimed_polls += site->untimed_polls;
  sum->seconds += seconds;
  if (server) {
    sum->server_seconds += seconds;
    sum->server_polls += site->failed_polls;
  } else if (site->flags & SITE_POLLS_AMID_WORK) {
    sum->polls_amid_work += site->failed_polls;
  }
}

static void add_totals(call_totals *sum, const call_totals *more) {
  sum->calls += more->calls;
  sum->bytes_sent += more->bytes_sent;
  sum->bytes_received += more->bytes_received;
  sum->failed_polls += more->failed_polls;
  sum->server_polls += more->server_polls;
  sum->untimed_polls += more->untimed_polls;
  sum->polls_amid_work += more->polls_amid_work;
  sum->seconds += more->seconds;
  sum->server_seconds += more->server_seconds;
  counters_merge(RECORD_SITE, sum->counters, more->counters);
}

static void add_ranks(site_profile *row, int ranks, double max_seconds, int max_rank) {
  if (!ranks) return;
  keep_extreme(!row->ranks, 1, &row->max_seconds, &row->max_rank, max_seconds, max_rank);
  row->ranks += ranks;
}

static void add_thread(call_sums *all, const visited_process *from, const thread_view *thread) {
  call_worker *worker = &all->workers.items[from->worker];
  const process_view *process = from->process;
  VECTOR_EACH (entry, thread->sites) {
    const site_record *site = *entry;
    if (!site->calls && !site->ticks && !site->bytes_sent && !site->bytes_received) continue;
    double seconds = process_seconds(process, site->ticks);
    site_record with_open = *site;
    if (site->id == thread->record.site) {
      double open = open_call_seconds(process, thread);
      seconds += open;
      if (open > process_seconds(process, site->longest_ticks))
        with_open.longest_ticks = process->last_known_at - thread->record.entered_at;
    }
    destination to = destination_of(all, worker, process, site);
    if (to.left_out) continue;
    site_sum *sum = &worker->sites.items[to.site];
    call_totals *totals[] = {&worker->functions.items[to.function], &sum->row.total};
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
      add_record(totals[i], site, seconds, from->facts->server);
      counters_add(totals[i]->counters, process, &with_open.header);
    }
    if (!sum->touched) *VECTOR_ADD(worker->touched) = to.site;
    sum->touched = true;
    sum->rank_seconds += seconds;
  }
  VECTOR_EACH (entry, thread->sizes) {
    if (!(*entry)->calls) continue;
    uint32_t key[] = {name_number(all, worker, process, (*entry)->function), (*entry)->size_class};
    size_profile *size = table_at(worker->sizes, key, sizeof key);
    size->calls += (*entry)->calls;
    double seconds = process_seconds(process, (*entry)->ticks);
    size->seconds += seconds;
    if (!from->facts->server) continue;
    size->server_calls += (*entry)->calls;
    size->server_seconds += seconds;
  }
}

static void add_process(void *sums, const visited_process *from) {
  call_sums *all = sums;
  call_worker *worker = &all->workers.items[from->worker];
  worker->name_of_id.count = worker->touched.count = 0;
  VECTOR_EACH (thread, from->process->threads) add_thread(all, from, thread);
  VECTOR_EACH (number, worker->touched) {
    site_sum *sum = &worker->sites.items[*number];
    add_ranks(&sum->row, 1, sum->rank_seconds, from->process->rank);
    sum->rank_seconds = 0;
    sum->touched = false;
  }
}

static void merge_worker(call_sums *all, call_worker *worker, hash_table *sizes) {
  for (uint32_t i = 0; i < worker->functions.count; i++) {
    function_profile *row = table_value(all->functions, i);
    add_totals(&row->total, &worker->functions.items[i]);
  }
  for (uint32_t i = 0; i < worker->sites.count; i++) {
    const site_profile *part = &worker->sites.items[i].row;
    site_profile *row = table_value(all->sites, i);
    add_totals(&row->total, &part->total);
    add_ranks(row, part->ranks, part->max_seconds, part->max_rank);
  }
  for (uint32_t i = 0; i < table_count(worker->sizes); i++) {
    const uint32_t *key = table_key(worker->sizes, i, NULL);
    const size_profile *part = table_value(worker->sizes, i);
    size_profile *row = table_at(sizes, key, 2 * sizeof *key);
    *row = (size_profile){table_key(all->names, key[0], NULL),
                          *(function_kind *)table_value(all->names, key[0]),
                          key[1] ? UINT64_C(1) << (key[1] - 1) : 0,
                          row->calls + part->calls,
                          row->seconds + part->seconds,
                          row->server_calls + part->server_calls,
                          row->server_seconds + part->server_seconds};
  }
  table_destroy(worker->destinations);
  table_destroy(worker->names);
  table_destroy(worker->sizes);
  FREE_ALL(worker->name_of_id.items, worker->touched.items, worker->functions.items,
           worker->sites.items);
}

static int by_cost(const call_totals *a, const call_totals *b) {
  int order = COMPARE(b->seconds - b->server_seconds, a->seconds - a->server_seconds);
  if (!order) order = COMPARE(b->seconds, a->seconds);
  return order ? order : COMPARE(b->calls, a->calls);
}

static int compare_functions(const void *left, const void *right) {
  const function_profile *a = left, *b = right;
  int order = by_cost(&a->total, &b->total);
  if (!order) order = strcmp(a->function, b->function);
  return order ? order : COMPARE(a->binding, b->binding);
}

static int compare_sites(const void *left, const void *right) {
  const site_profile *a = left, *b = right;
  int order = by_cost(&a->total, &b->total);
  if (!order) order = strcmp(a->function, b->function);
  return order ? order : strverscmp(a->place->label, b->place->label);
}

static int compare_sizes(const void *left, const void *right) {
  const size_profile *a = left, *b = right;
  int order = strcmp(a->function, b->function);
  return order ? order : COMPARE(a->bytes_up_to, b->bytes_up_to);
}

static void find_share(const profile *model, function_kind kind, call_totals *total) {
  double seconds = total->seconds - total->server_seconds;
  total->mean_seconds = ratio(seconds, model->load.ranks);
  total->share =
      in_window(kind) && kind != FUNCTION_LOCAL ? ratio(seconds, model->load.seconds) : NAN;
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)everyone;
  call_sums *all = sums;
  hash_table *sizes = table_create(sizeof(size_profile));
  VECTOR_EACH (worker, all->workers) merge_worker(all, worker, sizes);
  for (uint32_t i = 0; i < table_count(all->functions); i++)
    *VECTOR_ADD(model->calls) = *(function_profile *)table_value(all->functions, i);
  for (uint32_t i = 0; i < table_count(all->sites); i++)
    *VECTOR_ADD(model->sites) = *(site_profile *)table_value(all->sites, i);
  for (uint32_t i = 0; i < table_count(sizes); i++)
    *VECTOR_ADD(model->sizes) = *(size_profile *)table_value(sizes, i);

  VECTOR_EACH (row, model->calls) {
    model->run.mixes_bindings |= row->binding != model->calls.items->binding;
    row->function = table_text(model->texts, row->function);
    find_share(model, row->kind, &row->total);
  }
  VECTOR_EACH (row, model->sites) {
    row->function = table_text(model->texts, row->function);
    find_share(model, row->kind, &row->total);
  }
  VECTOR_EACH (row, model->sizes) row->function = table_text(model->texts, row->function);
  VECTOR_SORT(model->calls, compare_functions);
  VECTOR_SORT(model->sites, compare_sites);
  VECTOR_SORT(model->sizes, compare_sizes);

  table_destroy(sizes);
  table_destroy(all->names);
  table_destroy(all->functions);
  table_destroy(all->sites);
  FREE_ALL(all->workers.items, all);
}

const collector calls_collector = {start_sums, add_process, finish_sums};
