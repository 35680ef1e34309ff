/* Goes through the nodes of a run on several threads. */
#include <sched.h>
#include <stdatomic.h>

#include "cli/read/run.h"
#include "cli/support/message.h"
#include "cli/support/progress.h"

/* More would only crowd a login node and its file system. */
enum { MOST_WORKERS = 8 };

typedef struct shared_visit {
  run *source;
  process_visitor *visit;
  void *context;
  progress *bar;
  atomic_size_t next_worker, next_node, processes;
} shared_visit;

size_t run_worker_count(const run *source) {
  cpu_set_t cpus;
  size_t count = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : MOST_WORKERS;
  if (count > MOST_WORKERS) count = MOST_WORKERS;
  if (count > source->node_names.count) count = source->node_names.count;
  return count ? count : 1;
}

static void *work(void *argument) {
  shared_visit *all = argument;
  size_t worker = all->next_worker++;
  for (size_t index; (index = all->next_node++) < all->source->node_names.count;) {
    node_view *node = run_read_node(all->source, index);
    if (node) {
      VECTOR_EACH (process, node->processes) all->visit(all->context, worker, process);
      all->processes += node->processes.count;
      node_close(node);
    }
    progress_advance(all->bar, 1);
  }
  return NULL;
}

size_t run_visit(run *source, process_visitor *visit, void *context) {
  shared_visit all = {source, visit, context, progress_begin("reading", source->node_names.count),
                      0,      0,     0};
  pthread_t threads[MOST_WORKERS];
  size_t wanted = run_worker_count(source) - 1, started = 0;
  while (started < wanted && pthread_create(&threads[started], NULL, work, &all) == 0) started++;
  work(&all);
  while (started > 0) pthread_join(threads[--started], NULL);
  progress_end(all.bar);
  symbols_tell_apart(source->symbols);
  if (all.processes == 0) {
    VECTOR_EACH (warning, source->warnings) message("%s", *warning);
    message("%s holds no record that can be read", source->path);
  }
  return all.processes;
}
