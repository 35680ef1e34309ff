/* What is known of each communicator, window and file, by handle. Safe to use from any thread. An
 * entry is valid until the program frees its handle. */
#ifndef MPITAP_CORE_MPI_TABLES_COMMUNICATORS_H
#define MPITAP_CORE_MPI_TABLES_COMMUNICATORS_H

#include "core/mpi/tables/groups.h"

typedef struct neighbors {
  bool known;
  int sources, destinations;
  uint64_t missing; /* a bit for each that is MPI_PROC_NULL, at the edge of a grid */
} neighbors;

typedef struct communicator {
  uint64_t handle;
  const group *peers; /* whom its ranks name: the remote group, if there is one */
  uint32_t id;
  int rank;
  bool is_inter;
  const group *members;
  communicator_record *record;
  neighbors neighbors;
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

/* The same for one that may be null, and then gives null. */
INLINE communicator *communicator_if_any(MPI_Comm comm) {
  communicator *known = communicator_find(HANDLE_KEY(comm));
  if (likely(known)) return known;
  return comm == MPI_COMM_NULL || !HANDLE_KEY(comm) ? NULL : communicator_adopt(comm);
}

void communicators_add_predefined(int world_rank, int world_size);

/* After a call that was collective over `parent`, whose count of collectives then tells this
 * creation from others. `made` may be MPI_COMM_NULL. */
void communicator_derived(MPI_Comm parent, MPI_Comm made);

/* The same for a handle with its parent's members, which need not be usable yet. */
void communicator_copied(MPI_Comm parent, uint64_t handle, communicator_kind kind);

/* After a call that was collective only over the new communicator's members. `salt` is any argument
 * that they all gave alike. */
void communicator_assembled(MPI_Comm made, uint64_t salt);

void communicator_renamed(MPI_Comm comm);

/* Call it before MPI frees the handle, and may give it to another. */
void communicator_forget(uint64_t handle);

const neighbors *communicator_neighbors(communicator *known, MPI_Comm comm);

#endif
