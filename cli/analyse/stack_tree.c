#include "cli/analyse/stack_tree.h"

#include <string.h>

/* `children` has each node's index by its parent and name. No child has the index 0. */
static uint32_t child_of(stack_tree *tree, hash_table *children, uint32_t parent,
                         const char *name) {
  char *key = format_text("%u %s", parent, name);
  uint32_t *child = table_at(children, key, strlen(key));
  free(key);
  if (*child) return *child;
  uint32_t component = tree->items[parent].component;
  *VECTOR_ADD(*tree) = (stack_node){name, component, .parent = parent};
  return *child = (uint32_t)tree->count - 1;
}

stack_tree stack_tree_of(const profile *model) {
  stack_tree tree = {0};
  for (uint32_t component = 0; component < model->components.count; component++)
    *VECTOR_ADD(tree) = (stack_node){component_name(model, component), component, .parent = NO_ID};
  hash_table *children = table_create(sizeof(uint32_t));
  VECTOR_EACH (stack, model->sampled.stacks) {
    uint32_t node = stack->component;
    for (size_t depth = 0; depth < stack->depth; depth++)
      node = child_of(&tree, children, node, stack->routines[depth]);
    tree.items[node].own_seconds += stack->seconds;
    for (; node != NO_ID; node = tree.items[node].parent) {
      tree.items[node].seconds += stack->seconds;
      tree.items[node].samples += stack->samples;
    }
  }
  table_destroy(children);
  VECTOR_EACH (node, tree) node->share = ratio(node->seconds, tree.items[node->component].seconds);
  return tree;
}
