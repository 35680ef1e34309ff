/* Accounts for collectives. Their bytes are this rank's significant buffers, once each; a call in
 * place counts as if it were not. No argument that the standard ignores on this rank is looked at.
 */
#ifndef MPITAP_CORE_MPI_COLLECTIVES_H
#define MPITAP_CORE_MPI_COLLECTIVES_H

#include "core/mpi/communicators.h"
#include "core/mpi/requests.h"

/* One side of a call: a count or one for each peer, and a type or one for each peer. */
typedef struct buffer_arguments {
  int64_t count;
  const void *counts;
  MPI_Datatype type;
  const void *types;
  bool in_place;
} buffer_arguments;

typedef struct collective_arguments {
  collective_operation operation; /* for a neighbour collective, the one that it is like */
  bool among_neighbors;
  bool large_counts; /* `counts` holds MPI_Count */
  bool fortran;      /* `types` holds Fortran handles */
  int root;
  MPI_Comm comm;
  buffer_arguments send, receive;
} collective_arguments;

/* Before the call, also while recording is off, so that a reader can tell who has reached it. */
INLINE void collective_enter(uint64_t handle) {
  communicator *known = communicator_find(handle);
  if (likely(known)) known->record->collectives++;
}

/* Takes that back, if the error shows that the call never began. */
void collective_failed(uint64_t handle, int error);

/* Its root as a world rank, and the bytes that it sends and receives. */
envelope collective_describe(const collective_arguments *given, communicator *comm,
                             uint64_t *received);

void account_collective(thread *self, const collective_arguments *given);
void account_icollective(thread *self, const collective_arguments *given, MPI_Request handle);
void account_collective_init(const collective_arguments *given, MPI_Request handle);

/* A collective without data, on a window. */
void account_synchronisation(thread *self, uint64_t handle);

/* Starts a persistent one. Hold the tables' lock. */
void start_collective(thread *self, request *entry);

#endif
