#include "cli/analyse/glance.h"

#include "cli/analyse/gather.h"
#include "cli/support/text.h"

static int by_rank(const void *a, const void *b) {
  return COMPARE(((const process_view *)a)->rank, ((const process_view *)b)->rank);
}

static run_glance glance_at(node_view *node) {
  static const int severity[] = {
      [RANK_FINISHED] = 0, [RANK_RUNNING] = 1, [RANK_DIED] = 2, [RANK_ABORTED] = 3};
  run_glance seen = {.started_ns = INT64_MAX, .state = RANK_FINISHED};
  table *names = table_create(0);
  text_builder programs;
  FILE *out = text_begin(&programs);
  VECTOR_SORT(node->processes, by_rank);
  VECTOR_EACH (process, node->processes) {
    const process_record *record = &process->record;
    rank_facts facts = {0};
    rank_measure(process, &facts);
    seen.seconds = fmax(seen.seconds, facts.wall_seconds);
    if (record->first_anchor.wall_ns < seen.started_ns)
      seen.started_ns = record->first_anchor.wall_ns;
    if (record->world_size > seen.ranks) seen.ranks = record->world_size;
    if (process->rank >= seen.ranks) seen.ranks = process->rank + 1;
    if (severity[process->state] > severity[seen.state]) seen.state = process->state;
    uint32_t known = table_count(names);
    const char *name = table_text(names, process_component_name(process));
    if (table_count(names) > known) fprintf(out, "%s%s", known ? " + " : "", name);
  }
  seen.programs = text_end(&programs);
  table_destroy(names);
  return seen;
}

bool run_take_glance(run *source, run_glance *seen) {
  for (size_t index = 0; index < source->node_names.count; index++) {
    node_view *node = run_read_node(source, index);
    bool found = node && node->processes.count;
    if (found) *seen = glance_at(node);
    node_close(node);
    if (found) return true;
  }
  return false;
}
