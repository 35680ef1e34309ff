#include "cli/analyse/rank_groups.h"

rank_groups group_by_node(const profile *model, uint32_t component) {
  rank_groups groups = {0};
  size_t *group_after = allocate(model->source->node_names.count, sizeof *group_after);
  VECTOR_EACH (rank, model->ranks) {
    if (component != NO_ID && rank->component != component) continue;
    if (!group_after[rank->node]) {
      (void)VECTOR_ADD(groups);
      group_after[rank->node] = groups.count;
    }
    *VECTOR_ADD(groups.items[group_after[rank->node] - 1]) = rank;
  }
  free(group_after);
  return groups;
}

void rank_groups_free(rank_groups *groups) {
  VECTOR_EACH (group, *groups) free((void *)group->items);
  free(groups->items);
}
