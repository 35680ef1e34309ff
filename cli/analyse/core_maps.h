/* Which ranks may run on which CPUs, once for each way in which the job's nodes are laid out. */
#ifndef MPITAP_CLI_ANALYSE_CORE_MAPS_H
#define MPITAP_CLI_ANALYSE_CORE_MAPS_H

#include "cli/analyse/profile.h"

typedef struct core_map {
  size_t nodes;                       /* that are laid out alike */
  VECTOR(const rank_profile *) ranks; /* of the first of them */
  VECTOR(double) loads; /* by CPU: its busy threads, if each rank spread its own evenly */
  double most_load;
} core_map;

typedef VECTOR(core_map) core_maps; /* the most crowded first */

/* Leaves out ranks whose CPUs are not known. */
core_maps core_maps_of(const profile *model);
void core_maps_free(core_maps *maps);

#endif
