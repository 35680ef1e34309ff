#include "cli/trace/path_tree.h"

#include <string.h>

enum { FIRST_SLOTS = 16 };

path_tree path_tree_create(void) { return (path_tree){.size = sizeof(path_node)}; }

void path_tree_free(path_tree *tree) {
  VECTOR_EACH (spare, tree->spare) free(((path_node *)*spare)->sums);
  pool_free(tree);
}

path_node *path_begin(path_tree *tree) {
  path_node *node = pool_take(tree);
  if (!node->sums) node->sums = allocate(FIRST_SLOTS, sizeof *node->sums);
  node->parent = NULL;
  node->children = node->child_count = node->count = node->step_count = 0;
  node->holds = 1;
  node->mask = FIRST_SLOTS - 1;
  return node;
}

static void discard(path_tree *tree, path_node *node) {
  if (node->mask == FIRST_SLOTS - 1) {
    memset(node->sums, 0, FIRST_SLOTS * sizeof *node->sums);
  } else {
    free(node->sums);
    node->sums = NULL;
  }
  pool_give(tree, node);
}

static void add_all(path_node *node, const path_sum *sums, uint32_t mask) {
  for (uint32_t slot = 0; slot <= mask; slot++) {
    if (sums[slot].key) path_add(node, sums[slot].key, sums[slot].time);
  }
}

static void grow(path_node *node) {
  path_sum *sums = node->sums;
  uint32_t mask = node->mask;
  node->mask = 4 * mask + 3;
  node->sums = allocate((size_t)node->mask + 1, sizeof *sums);
  node->count = 0;
  add_all(node, sums, mask);
  free(sums);
}

void path_add(path_node *node, uint32_t key, trace_time time) {
  uint32_t slot = (uint32_t)((uint64_t)(key * UINT32_C(0x9e3779b9)) * (node->mask + 1) >> 32);
  while (node->sums[slot].key != key && node->sums[slot].key) slot = (slot + 1) & node->mask;
  path_sum *sum = &node->sums[slot];
  sum->time += time;
  if (sum->key) return;
  sum->key = key;
  if (++node->count > node->mask - node->mask / 4) grow(node);
}

void path_attach(path_node *node, path_point from, uint32_t owner_key) {
  node->parent = from.node;
  from.node->children ^= (uintptr_t)node;
  from.node->child_count++;
  trace_time total = 0;
  for (const path_sum *step = from.node->steps; step < from.node->steps + from.steps; step++) {
    path_add(node, step->key, step->time);
    total += step->time;
  }
  path_add(node, owner_key, total);
}

static void merge_into_child(path_tree *tree, path_node *node) {
  path_node *child = (path_node *)node->children;
  if (node->count > child->count) {
    path_sum *sums = child->sums;
    uint32_t mask = child->mask;
    child->sums = node->sums;
    child->count = node->count;
    child->mask = node->mask;
    node->sums = sums;
    node->mask = mask;
  }
  add_all(child, node->sums, node->mask);
  child->parent = node->parent;
  if (node->parent) node->parent->children ^= (uintptr_t)node ^ (uintptr_t)child;
  discard(tree, node);
}

void path_release(path_tree *tree, path_node *node) {
  node->holds--;
  while (node && node->holds == 0 && node->child_count == 0) {
    path_node *parent = node->parent;
    if (parent) {
      parent->children ^= (uintptr_t)node;
      parent->child_count--;
    }
    discard(tree, node);
    node = parent;
  }
  if (node && node->holds == 0 && node->child_count == 1) merge_into_child(tree, node);
}

void path_total(const path_node *node, trace_time *totals) {
  for (; node; node = node->parent) {
    for (uint32_t slot = 0; slot <= node->mask; slot++)
      totals[node->sums[slot].key] += node->sums[slot].time;
  }
}
