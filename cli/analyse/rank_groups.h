/* The ranks of a profile, node by node. */
#ifndef MPITAP_CLI_ANALYSE_RANK_GROUPS_H
#define MPITAP_CLI_ANALYSE_RANK_GROUPS_H

#include "cli/analyse/profile.h"

typedef VECTOR(const rank_profile *) rank_group; /* by rank */
typedef VECTOR(rank_group) rank_groups;          /* none is empty */

/* Those of one component, or for NO_ID of all. */
rank_groups group_by_node(const profile *model, uint32_t component);
void rank_groups_free(rank_groups *groups);

#endif
