#include "cli/analyse/status/graph.h"

/* The nodes that wait for node n are waiters[start[n]] up to waiters[start[n + 1]]. */
typedef struct reverse_edges {
  size_t *start;
  uint32_t *waiters;
} reverse_edges;

static reverse_edges reverse(const wait_graph *graph) {
  size_t *start = allocate(graph->count + 1, sizeof *start);
  VECTOR_EACH (node, *graph) {
    VECTOR_EACH (target, node->targets) start[*target]++;
  }
  for (size_t n = 1; n <= graph->count; n++) start[n] += start[n - 1];
  uint32_t *waiters = allocate(start[graph->count], sizeof *waiters);
  for (uint32_t n = 0; n < graph->count; n++) {
    VECTOR_EACH (target, graph->items[n].targets) waiters[--start[*target]] = n;
  }
  return (reverse_edges){start, waiters};
}

/* Lets each free node free those that wait for it. What is left is stuck. */
bool *graph_find_stuck(const wait_graph *graph, wait_grade least) {
  reverse_edges edges = reverse(graph);
  size_t *lacking = allocate(graph->count, sizeof *lacking);
  node_list freed = {0};
  for (uint32_t n = 0; n < graph->count; n++) {
    const wait_node *node = &graph->items[n];
    if (node->grade >= least && node->targets.count > 0)
      lacking[n] = node->any ? 1 : node->targets.count;
    else
      *VECTOR_ADD(freed) = n;
  }
  for (size_t i = 0; i < freed.count; i++) {
    uint32_t n = freed.items[i];
    for (size_t edge = edges.start[n]; edge < edges.start[n + 1]; edge++) {
      uint32_t waiter = edges.waiters[edge];
      if (lacking[waiter] > 0 && --lacking[waiter] == 0) *VECTOR_ADD(freed) = waiter;
    }
  }
  bool *stuck = allocate(graph->count, sizeof *stuck);
  for (size_t n = 0; n < graph->count; n++) stuck[n] = lacking[n] > 0;
  FREE_ALL(freed.items, lacking, edges.start, edges.waiters);
  return stuck;
}

/* A set may hold the rank that waits for it; going straight back there would explain nothing. */
static uint32_t stuck_target(const wait_node *node, const bool *stuck, uint32_t avoid) {
  VECTOR_EACH (target, node->targets) {
    if (stuck[*target] && *target != avoid) return *target;
  }
  return avoid;
}

node_list graph_find_cycle(const wait_graph *graph, const bool *stuck, uint32_t start,
                           uint32_t first_set) {
  size_t *step_at = allocate(first_set, sizeof *step_at); /* from 1 */
  node_list path = {0}, cycle = {0};
  uint32_t at = start;
  while (!step_at[at]) {
    *VECTOR_ADD(path) = at;
    step_at[at] = path.count;
    uint32_t next = stuck_target(&graph->items[at], stuck, at);
    at = next < first_set ? next : stuck_target(&graph->items[next], stuck, at);
  }
  for (size_t i = step_at[at] - 1; i < path.count; i++) *VECTOR_ADD(cycle) = path.items[i];
  FREE_ALL(path.items, step_at);
  return cycle;
}

node_list graph_widen_cycle(const wait_graph *graph, const bool *stuck, const node_list *cycle,
                            uint32_t first_set) {
  bool *involved = allocate(graph->count, sizeof *involved), widened = false;
  VECTOR_EACH (node, *cycle) {
    involved[*node] = true;
    uint32_t next = stuck_target(&graph->items[*node], stuck, *node);
    if (!graph->items[next].wildcard || involved[next]) continue;
    widened = involved[next] = true;
    VECTOR_EACH (member, graph->items[next].targets) involved[*member] = true;
  }
  node_list all = {0};
  for (uint32_t n = 0; widened && n < first_set; n++) {
    if (involved[n]) *VECTOR_ADD(all) = n;
  }
  free(involved);
  return all;
}

void graph_free(wait_graph *graph) {
  VECTOR_EACH (node, *graph) free(node->targets.items);
  free(graph->items);
}
