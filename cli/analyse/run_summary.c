#include "cli/analyse/run_summary.h"

#include "cli/analyse/steps.h"
#include "cli/support/text.h"

enum { MOST_NODES_READ = 8 };

static void add_process(run_summary *seen, const process_view *process) {
  static const int severity[] = {
      [RANK_FINISHED] = 0, [RANK_RUNNING] = 1, [RANK_DIED] = 2, [RANK_ABORTED] = 3};
  const process_record *record = &process->record;
  rank_facts facts = {0};
  rank_measure(process, &facts);
  seen->seconds = fmax(seen->seconds, facts.wall_seconds);
  if (record->first_anchor.wall_ns < seen->started_ns)
    seen->started_ns = record->first_anchor.wall_ns;
  if (record->world_size > seen->ranks) seen->ranks = record->world_size;
  if (process->rank >= seen->ranks) seen->ranks = process->rank + 1;
  if (severity[process->state] > severity[seen->state]) seen->state = process->state;
}

bool run_summarise(run *source, run_summary *seen) {
  size_t nodes = source->node_names.count,
         looks = nodes < MOST_NODES_READ ? nodes : MOST_NODES_READ;
  *seen = (run_summary){.started_ns = INT64_MAX, .state = RANK_FINISHED};
  component_map *names = component_map_create(NULL);
  for (size_t look = 0; look < looks; look++) {
    node_view *node = run_read_node(source, look ? look * (nodes - 1) / (looks - 1) : 0);
    if (!node) continue;
    VECTOR_EACH (process, node->processes) {
      add_process(seen, process);
      component_map_add(names, process);
    }
    node_close(node);
  }
  component_map_finish(names);
  text_builder programs;
  FILE *out = text_begin(&programs);
  VECTOR_EACH (each, names->components)
    fprintf(out, "%s%s", each > names->components.items ? " + " : "", each->name);
  seen->programs = text_end(&programs);
  component_map_destroy(names);
  return seen->ranks > 0;
}
