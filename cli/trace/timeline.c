#include "cli/trace/timeline.h"

#include "core/base/settings.h"

/* Node files beyond these are opened for each read, so that no limit on descriptors is reached. */
enum { MOST_OPEN_FILES = 128 };

/* What gives the things of all processes their numbers, while the timeline is made. */
typedef struct numbering {
  timeline *line;
  hash_table *sites, *regions, *communicators;
} numbering;

/* ---- Processes ---- */

static bool is_traced(const process_view *view) {
  return (view->record.flags & PROCESS_TRACED) && view->threads.count > 0;
}

static int by_rank(const void *a, const void *b) {
  const process_view *left = ((const trace_process *)a)->view;
  const process_view *right = ((const trace_process *)b)->view;
  if (left->rank != right->rank) return COMPARE(left->rank, right->rank);
  return COMPARE(process_precedence(left), process_precedence(right));
}

static void read_nodes(timeline *line) {
  for (size_t index = 0; index < line->source->node_names.count; index++) {
    node_view *node = run_read_node(line->source, index);
    if (!node) continue;
    size_t before = line->processes.count;
    VECTOR_EACH (view, node->processes) {
      component_map_add(line->component_map, view);
      if (is_traced(view))
        *VECTOR_ADD(line->processes) = (trace_process){.rank = view->rank, .view = view};
    }
    if (line->processes.count == before) {
      node_close(node);
      continue;
    }
    if (line->nodes.count >= MOST_OPEN_FILES) node_release_file(node);
    *VECTOR_ADD(line->nodes) = node;
  }
}

static void number_processes(timeline *line) {
  VECTOR_SORT(line->processes, by_rank);
  size_t kept = 0;
  VECTOR_EACH (process, line->processes) {
    if (kept && line->processes.items[kept - 1].rank == process->rank) {
      run_warn(line->source, "several processes have one rank; only the first one's trace is read");
      continue;
    }
    process->id = (uint32_t)kept;
    line->processes.items[kept++] = *process;
  }
  line->processes.count = kept;
  VECTOR_EACH (process, line->processes) {
    while (line->by_rank.count < (size_t)process->rank) *VECTOR_ADD(line->by_rank) = NULL;
    *VECTOR_ADD(line->by_rank) = process;
  }
}

/* ---- Sites and regions ---- */

/* A compiler may make several calls of one line, and each program of a job has its own. */
static const trace_site *number_site(numbering *numbers, const process_view *view,
                                     const site_record *record) {
  const function_record *function = process_function(view, record->function);
  const char *name = table_text(numbers->line->texts, function->name);
  const code_place *places[MOST_FRAMES] = {site_place(view, record)};
  size_t count = 1;
  for (; count < site_frame_count(record) && record->frames[count]; count++)
    places[count] = process_place(view, record->frames[count]);
  uintptr_t key[1 + 3 * MOST_FRAMES], *end = key;
  *end++ = (uintptr_t)name;
  for (size_t i = 0; i < count; i++) {
    *end++ = (uintptr_t)places[i]->label;
    *end++ = (uintptr_t)places[i]->file;
    *end++ = places[i]->offset;
  }
  trace_site **known = table_at(numbers->sites, key, (size_t)(end - key) * sizeof *key);
  if (*known) return *known;
  trace_site *site = *known = allocate(1, sizeof *site + count * sizeof places[0]);
  *site = (trace_site){(uint32_t)numbers->line->sites.count, function->kind, function->operation,
                       name, count};
  for (size_t i = 0; i < count; i++) site->places[i] = places[i];
  return *VECTOR_ADD(numbers->line->sites) = site;
}

static uint32_t number_region(numbering *numbers, uint32_t parent, const char *text) {
  timeline *line = numbers->line;
  const char *name = table_text(line->texts, text);
  uint64_t key[] = {parent, (uintptr_t)name};
  uint32_t id = table_intern(numbers->regions, key, sizeof key);
  if (id == line->regions.count) {
    uint32_t depth = parent == NO_ID ? 1 : line->regions.items[parent].depth + 1;
    *VECTOR_ADD(line->regions) = (trace_region){depth, name, parent, NULL};
  }
  return id;
}

static void number_regions(numbering *numbers, trace_thread *thread) {
  size_t count = thread->view->regions.count;
  uint32_t *enclosing = allocate(count, sizeof *enclosing); /* itself, if it is a region */
  thread->regions = allocate(count, sizeof *thread->regions);
  for (size_t id = 0; id < count; id++) {
    const region_record *record = thread->view->regions.items[id];
    const char *name = id ? process_name_text(thread->process->view, record->name) : NULL;
    uint32_t parent = id ? enclosing[record->parent] : NO_ID;
    thread->regions[id] = name ? number_region(numbers, parent, name) : NO_ID;
    enclosing[id] = name ? thread->regions[id] : parent;
  }
  free(enclosing);
}

static void add_threads(numbering *numbers, trace_process *process) {
  timeline *line = numbers->line;
  process->threads = line->threads.items + line->threads.count;
  process->thread_count = process->view->threads.count;
  uint32_t main_thread = process->view->record.main_thread;
  if (!process_thread(process->view, main_thread))
    main_thread = process->view->threads.items[0].number;
  VECTOR_EACH (view, process->view->threads) {
    uint32_t id = (uint32_t)line->threads.count;
    trace_thread *thread = VECTOR_ADD(line->threads);
    *thread = (trace_thread){id, process, view, view->number == main_thread, NULL, NULL};
    thread->sites = allocate(view->sites.count, sizeof *thread->sites);
    for (size_t site = 0; site < view->sites.count; site++)
      thread->sites[site] = number_site(numbers, process->view, view->sites.items[site]);
    number_regions(numbers, thread);
  }
}

/* ---- Communicators ---- */

static void add_membership(numbering *numbers, trace_process *process, uint32_t index) {
  timeline *line = numbers->line;
  const communicator_record *record = process->view->communicators.items[index];
  const group_record *own = process_group(process->view, record->group);
  const group_record *remote = process_group(process->view, record->remote_group);
  int side = own && remote && group_rank(own, 0) > group_rank(remote, 0);

  uint64_t key[] = {record->identity, record->identity ? 0 : line->membership_count};
  uint32_t id = table_intern(numbers->communicators, key, sizeof key);
  if (id == line->communicators.count) {
    trace_communicator *made = *VECTOR_ADD(line->communicators) = allocate(1, sizeof *made);
    *made = (trace_communicator){.id = id, .known = record->identity, .kind = record->kind};
    made->groups[side] = own;
    made->groups[!side] = remote;
    made->size = (own ? group_size(own) : 0) + (remote ? group_size(remote) : 0);
  }
  trace_communicator *communicator = line->communicators.items[id];
  if (!communicator->name) communicator->name = process_name_text(process->view, record->name);
  process->memberships[index] =
      (trace_membership){line->membership_count++, side, communicator, process};
  *VECTOR_ADD(communicator->members) = &process->memberships[index];
}

/* ---- The whole ---- */

timeline *timeline_read(run *source) {
  timeline *line = allocate(1, sizeof *line);
  line->source = source;
  line->texts = table_create(0);
  line->component_map = component_map_create(NULL);
  read_nodes(line);
  component_map_finish(line->component_map);
  number_processes(line);

  size_t threads = 0;
  VECTOR_EACH (process, line->processes) threads += process->view->threads.count;
  VECTOR_RESERVE(line->threads, threads); /* so that they never move */
  numbering numbers = {line, table_create(sizeof(trace_site *)), table_create(0), table_create(0)};
  VECTOR_EACH (process, line->processes) {
    add_threads(&numbers, process);
    size_t count = process->view->communicators.count;
    process->memberships = allocate(count, sizeof *process->memberships);
    for (uint32_t index = 0; index < count; index++) add_membership(&numbers, process, index);
  }
  symbols_tell_apart(source->symbols);
  table_destroy(numbers.sites);
  table_destroy(numbers.regions);
  table_destroy(numbers.communicators);
  return line;
}

void timeline_close(timeline *line) {
  if (!line) return;
  VECTOR_EACH (process, line->processes) free(process->memberships);
  VECTOR_EACH (thread, line->threads) {
    FREE_ALL(thread->sites, thread->regions);
  }
  VECTOR_EACH (site, line->sites) free(*site);
  VECTOR_EACH (region, line->regions) free((void *)region->names);
  VECTOR_EACH (communicator, line->communicators) {
    FREE_ALL((*communicator)->members.items, *communicator);
  }
  VECTOR_EACH (node, line->nodes) node_close(*node);
  FREE_ALL(line->processes.items, line->threads.items, line->sites.items, line->regions.items,
           line->communicators.items, line->clocks.items, line->nodes.items, line->by_rank.items);
  component_map_destroy(line->component_map);
  table_destroy(line->texts);
  free(line);
}

const char *const *timeline_region_path(timeline *line, uint32_t region) {
  trace_region *innermost = &line->regions.items[region];
  if (innermost->names) return innermost->names;
  innermost->names = allocate(innermost->depth, sizeof *innermost->names);
  for (uint32_t at = region; at != NO_ID; at = line->regions.items[at].parent)
    innermost->names[line->regions.items[at].depth - 1] = line->regions.items[at].name;
  return innermost->names;
}

trace_time process_window_start(const trace_process *process) {
  uint64_t opened = process->view->record.window_opened_at;
  trace_time start = opened ? process_time(process, opened) : process_window_end(process);
  return start > process->all_kept_from ? start : process->all_kept_from;
}

trace_time process_window_end(const trace_process *process) {
  uint64_t closed = process->view->record.window_closed_at;
  return process_time(process, closed ? closed : process->view->last_known_at);
}

bool process_traces_setup(const trace_process *process) {
  const char *text = process_setting(process->view, setting_table[SETTING_TRACE_SETUP].name);
  double value;
  return !text || !setting_parse(SETTING_TRACE_SETUP, text, &value) || value != 0;
}

uint64_t process_trace_bytes(const trace_process *process) {
  uint64_t bytes = 0;
  VECTOR_EACH (thread, process->view->threads) {
    VECTOR_EACH (block, thread->trace) bytes += block->size;
  }
  return bytes;
}
