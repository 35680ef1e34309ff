/* The bytes of a collective: this rank's significant buffers, once each. A call in place counts as
 * if it were not. No argument that the standard ignores on this rank is looked at.
 *
 * All is inline and by value, so that a quick body keeps only the case of its own operation. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_VOLUMES_H
#define MPITAP_CORE_MPI_ACCOUNT_VOLUMES_H

#include "core/mpi/abi/fortran_handles.h"
#include "core/mpi/tables/communicators.h"
#include "core/mpi/tables/datatypes.h"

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

typedef struct volume {
  uint64_t sent, received;
} volume;

/* The bytes for peer number `index`. */
INLINE uint64_t one_block(collective_arguments given, buffer_arguments side, int index) {
  int64_t count = side.count;
  if (side.counts)
    count = given.large_counts ? ((const MPI_Count *)side.counts)[index]
                               : ((const int *)side.counts)[index];
  if (!side.types || count <= 0) return datatype_bytes(count, side.type);
  return datatype_bytes(count, given.fortran
                                   ? FROM_FORTRAN(Type, ((const MPI_Fint *)side.types)[index])
                                   : ((const MPI_Datatype *)side.types)[index]);
}

INLINE uint64_t real_blocks(collective_arguments given, buffer_arguments side, peer_list peers) {
  if (!side.counts)
    return peers.real_count ? one_block(given, side, 0) * (uint64_t)peers.real_count : 0;
  uint64_t bytes = 0;
  for (int index = 0; index < peers.count; index++) {
    if (!peers.ranks || peers.ranks[index] != MPI_PROC_NULL) bytes += one_block(given, side, index);
  }
  return bytes;
}

INLINE uint64_t all_blocks(collective_arguments given, buffer_arguments side, int peers) {
  return real_blocks(given, side, (peer_list){peers, peers, NULL});
}

INLINE volume neighbor_volume(collective_arguments given, communicator *comm) {
  const neighbors *around = communicator_neighbors(comm, given.comm);
  bool gathers = given.operation == OPERATION_ALLGATHER || given.operation == OPERATION_ALLGATHERV;
  uint64_t sent = gathers ? all_blocks(given, given.send, around->destinations.real_count > 0)
                          : real_blocks(given, given.send, around->destinations);
  return (volume){sent, real_blocks(given, given.receive, around->sources)};
}

INLINE volume rooted_volume(collective_arguments given, const communicator *comm) {
  if (comm->is_inter && given.root == MPI_PROC_NULL) return (volume){0, 0};
  bool is_root = given.root == (comm->is_inter ? MPI_ROOT : comm->rank);
  bool is_member = !is_root || !comm->is_inter;
  if (given.operation == OPERATION_BCAST || given.operation == OPERATION_REDUCE) {
    uint64_t bytes = one_block(given, given.send, 0);
    if (given.operation == OPERATION_BCAST)
      return (volume){is_root ? bytes : 0, is_root ? 0 : bytes};
    return (volume){is_member ? bytes : 0, is_root ? bytes : 0};
  }
  bool gathers = given.operation == OPERATION_GATHER || given.operation == OPERATION_GATHERV;
  buffer_arguments part = gathers ? given.send : given.receive;
  buffer_arguments whole = gathers ? given.receive : given.send;
  uint64_t own = !is_member                 ? 0
                 : is_root && part.in_place ? one_block(given, whole, comm->rank)
                                            : one_block(given, part, 0);
  uint64_t all = is_root ? all_blocks(given, whole, comm->peers->size) : 0;
  return gathers ? (volume){own, all} : (volume){all, own};
}

INLINE bool has_root(collective_operation operation) {
  return (operation >= OPERATION_BCAST && operation <= OPERATION_SCATTERV) ||
         operation == OPERATION_REDUCE;
}

INLINE volume volume_of(collective_arguments given, communicator *comm) {
  buffer_arguments send = given.send, receive = given.receive;
  int peers = comm->peers->size;
  if (given.among_neighbors) return neighbor_volume(given, comm);
  if (has_root(given.operation)) return rooted_volume(given, comm);
  switch (given.operation) {
    case OPERATION_ALLREDUCE:
    case OPERATION_SCAN:
    case OPERATION_EXSCAN: {
      uint64_t bytes = one_block(given, send, 0);
      return (volume){bytes, given.operation == OPERATION_EXSCAN && comm->rank == 0 ? 0 : bytes};
    }
    case OPERATION_ALLGATHER:
    case OPERATION_ALLGATHERV:
      return (volume){
          send.in_place ? one_block(given, receive, comm->rank) : one_block(given, send, 0),
          all_blocks(given, receive, peers)};
    case OPERATION_ALLTOALL:
    case OPERATION_ALLTOALLV:
    case OPERATION_ALLTOALLW:
      return (volume){all_blocks(given, send.in_place ? receive : send, peers),
                      all_blocks(given, receive, peers)};
    case OPERATION_REDUCE_SCATTER:
    case OPERATION_REDUCE_SCATTER_BLOCK:
      return (volume){all_blocks(given, receive, comm->members->size),
                      one_block(given, receive, comm->rank)};
    default: return (volume){0, 0};
  }
}

#endif
