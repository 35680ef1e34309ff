/* What is known of each communicator, window and file, by handle. Safe to use from any thread. An
 * entry is valid until its handle is freed. That may happen through PMPI, unseen, so communicators
 * and windows get an attribute, whose callback tells. */
#ifndef MPITAP_CORE_MPI_TABLES_COMMUNICATORS_H
#define MPITAP_CORE_MPI_TABLES_COMMUNICATORS_H

#include "core/mpi/tables/groups.h"

/* The peers on one side of a collective. Neighbours may be MPI_PROC_NULL. */
typedef struct peer_list {
  int count, real_count;
  const int *ranks; /* null if all are real */
} peer_list;

typedef struct neighbors {
  peer_list sources, destinations;
  int ranks[];
} neighbors;

typedef struct communicator {
  uint64_t handle;
  const group *peers; /* whom its ranks name: the remote group, if there is one */
  uint32_t id;
  int rank;
  bool is_inter;
  const group *members;
  communicator_record *record;
  neighbors *neighbors; /* null until they are needed */
  struct communicator *next_spare;
} communicator;

enum { COMMUNICATOR_SLOTS = 256 };
extern HIDDEN communicator *communicator_cache[COMMUNICATOR_SLOTS];

communicator *communicator_find_slowly(uint64_t handle);
communicator *communicator_adopt(MPI_Comm comm);

/* Null if the handle is not known. It does not call MPI, so any value will do. */
INLINE communicator *communicator_find(uint64_t handle) {
  communicator *cached = ACQUIRE(communicator_cache[handle_hash(handle) % COMMUNICATOR_SLOTS]);
  return likely(cached && PEEK(cached->handle) == handle) ? cached
                                                          : communicator_find_slowly(handle);
}

/* For a communicator that a call has just used with success. Never null. */
INLINE communicator *communicator_of(MPI_Comm comm) {
  communicator *found = communicator_find(HANDLE_KEY(comm));
  return likely(found) ? found : communicator_adopt(comm);
}

/* As communicator_of, but gives null for a null communicator. */
INLINE communicator *communicator_if_any(MPI_Comm comm) {
  communicator *known = communicator_find(HANDLE_KEY(comm));
  if (likely(known)) return known;
  return comm == MPI_COMM_NULL || !HANDLE_KEY(comm) ? NULL : communicator_adopt(comm);
}

/* Its members and peers alone. This adds no entry, so it is safe while MPI frees the handle. */
communicator communicator_shape(MPI_Comm comm);

void communicators_add_predefined(int world_rank, int world_size);

/* After a call that was collective over `parent`, whose count of collectives then tells this
 * creation from others. `made` may be MPI_COMM_NULL. */
void communicator_derived(MPI_Comm parent, MPI_Comm made);

/* As communicator_derived, for a duplicate, which need not be usable yet, a file or a window. */
void communicator_copied(MPI_Comm parent, uint64_t handle, communicator_kind kind);
void window_created(MPI_Comm parent, MPI_Win made);

/* After a call that was collective only over the new communicator's members. `salt` is any argument
 * that they all gave alike. */
void communicator_assembled(MPI_Comm made, uint64_t salt);

void communicator_renamed(MPI_Comm comm);

/* For a file, which can have no attribute. Call it before MPI frees the handle. */
void communicator_forget(uint64_t handle);

const neighbors *communicator_neighbors(communicator *known, MPI_Comm comm);

#endif
