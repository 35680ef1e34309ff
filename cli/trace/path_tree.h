/* The critical path, found forwards. Each thread carries the path that leads to its present: what
 * it did itself, and before its last wait, the path of the rank that it waited for. Paths share
 * their beginnings, so they form a tree. A node holds only sums, and merges into its child as soon
 * as nothing can branch off it, so the tree's size follows its holders and not the run's length. */
#ifndef MPITAP_CLI_TRACE_PATH_TREE_H
#define MPITAP_CLI_TRACE_PATH_TREE_H

#include <stdint.h>

#include "cli/trace/clock.h"
#include "cli/trace/pool.h"

typedef struct path_sum {
  uint32_t key; /* 0 in a free slot */
  trace_time time;
} path_sum;

enum { PATH_STEPS = 22 };

typedef struct path_node {
  struct path_node *parent;
  uintptr_t children; /* their addresses xored: the child's, if there is only one */
  uint32_t child_count, holds;
  uint32_t count, mask;
  path_sum *sums; /* open addressing */
  /* What a thread did next. That is no part of the node, and is summed only if a path goes on from
   * it: most of it is never on the way to the end. */
  uint32_t step_count;
  path_sum steps[PATH_STEPS];
} path_node;

/* A path: a held node and the first of its steps. */
typedef struct path_point {
  path_node *node;
  uint32_t steps;
} path_point;

typedef pool path_tree;

path_tree path_tree_create(void);
void path_tree_free(path_tree *tree); /* once every node is released */

/* An empty node with no parent, held once. */
path_node *path_begin(path_tree *tree);

static inline path_node *path_hold(path_node *node) {
  node->holds++;
  return node;
}

void path_release(path_tree *tree, path_node *node);

/* There must be room. */
static inline void path_step(path_node *node, uint32_t key, trace_time time) {
  node->steps[node->step_count++] = (path_sum){key, time};
}

/* Makes `node`, which is held and has no parent yet, go on from a point. The point's steps are also
 * summed under `owner_key`. */
void path_attach(path_node *node, path_point from, uint32_t owner_key);

/* Adds time under `key`, which is not 0, to every path through a held node. */
void path_add(path_node *node, uint32_t key, trace_time time);

/* Adds the sums of the whole path up to `node` to `totals`, by key. */
void path_total(const path_node *node, trace_time *totals);

#endif
