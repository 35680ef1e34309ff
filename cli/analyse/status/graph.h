/* Who waits for whom. A node is a rank, or a set of ranks that many wait for, so that the graph of
 * a collective grows with its ranks and not with their square. */
#ifndef MPITAP_CLI_ANALYSE_STATUS_GRAPH_H
#define MPITAP_CLI_ANALYSE_STATUS_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/support/memory.h"

/* How sure it is that a node cannot go on without its targets. */
typedef enum wait_grade {
  WAIT_FRESH,    /* it has not waited long enough to tell it from a call that is under way */
  WAIT_POSSIBLE, /* another thread, or the work between polls, may end the wait */
  WAIT_LIKELY,
  WAIT_CERTAIN
} wait_grade;

typedef VECTOR(uint32_t) node_list;

typedef struct wait_node {
  wait_grade grade;
  bool any;          /* one of its targets is enough; else it needs all */
  node_list targets; /* none if it does not wait */
  bool wildcard;     /* it is the set that a receive from any source waits for */
} wait_node;

typedef VECTOR(wait_node) wait_graph;

/* Marks the nodes that can never go on, if waits below `least` are taken to end by themselves.
 * The caller frees. */
bool *graph_find_stuck(const wait_graph *graph, wait_grade least);

/* The cycle that the stuck node `start` leads to, less the nodes from `first_set` on. */
node_list graph_find_cycle(const wait_graph *graph, const bool *stuck, uint32_t start,
                           uint32_t first_set);

/* A wildcard is stuck only if all who could end it are. So if a node of the cycle waits for one,
 * this gives the cycle with all of those, in their order. Otherwise it gives no node. */
node_list graph_widen_cycle(const wait_graph *graph, const bool *stuck, const node_list *cycle,
                            uint32_t first_set);

void graph_free(wait_graph *graph);

#endif
