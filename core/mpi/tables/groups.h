/* Memberships, as runs of world ranks. Most groups are one run, so their size costs nothing. Each
 * is stored once and never freed. Safe to use from any thread. */
#ifndef MPITAP_CORE_MPI_TABLES_GROUPS_H
#define MPITAP_CORE_MPI_TABLES_GROUPS_H

#include "core/base/format.h"
#include "core/mpi/abi/vendor.h"

typedef struct group {
  uint32_t regular_size; /* the size if the group is one run, else 0 */
  int32_t first, stride;
  int32_t size;
  uint32_t id;
  bool has_strangers; /* members outside MPI_COMM_WORLD */
  uint64_t hash;      /* of the members; the same on all ranks */
  const group_record *record;
  int32_t run_starts[];
} group;

/* What is left when there is no memory: nothing is known of its members. */
extern HIDDEN const group unknown_group;

const group *group_of_run(int first, int count);

/* `members` and `world` are MPI's; the caller keeps them. */
const group *group_of(MPI_Group members, MPI_Group world);

int32_t group_world_rank_slowly(const group *members, int rank);

/* The world rank of a member, or the stand-in for MPI_PROC_NULL or MPI_ANY_SOURCE. */
INLINE int32_t group_world_rank(const group *members, int rank) {
  if (likely((uint32_t)rank < members->regular_size))
    return members->first + rank * members->stride;
  return group_world_rank_slowly(members, rank);
}

#endif
