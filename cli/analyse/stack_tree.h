/* The sampled stacks merged into a tree for each component, as a flame graph shows them. */
#ifndef MPITAP_CLI_ANALYSE_STACK_TREE_H
#define MPITAP_CLI_ANALYSE_STACK_TREE_H

#include "cli/analyse/profile.h"

/* A routine, as called along one path. Its figures are sums over the ranks. */
typedef struct stack_node {
  const char *name;
  uint32_t component, parent;
  uint64_t samples;
  double seconds, own_seconds; /* with what it calls, and without */
  double share;                /* of the component's stacks */
} stack_node;

/* Starts with a root for each component, whose parent is NO_ID. A node comes after its parent. */
typedef VECTOR(stack_node) stack_tree;

/* The caller frees the items. */
stack_tree stack_tree_of(const profile *model);

#endif
