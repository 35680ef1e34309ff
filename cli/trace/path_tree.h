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

typedef struct path_node {
  struct path_node *parent;
  uintptr_t children; /* their addresses xored: the child's, if there is only one */
  uint32_t child_count, holds;
  uint32_t count, mask;
  path_sum *sums; /* open addressing */
} path_node;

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

/* Makes `node` go on from `parent`. Both are held, and `node` has no parent yet. */
static inline void path_attach(path_node *node, path_node *parent) {
  node->parent = parent;
  parent->children ^= (uintptr_t)node;
  parent->child_count++;
}

/* Adds time under `key`, which is not 0, to every path through a held node. */
void path_add(path_node *node, uint32_t key, trace_time time);

/* Adds the sums of the whole path up to `node` to `totals`, by key. */
void path_total(const path_node *node, trace_time *totals);

#endif
