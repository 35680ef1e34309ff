/* Each thread's cache of where a rank of a communicator leads. */
#ifndef MPITAP_CORE_MPI_TABLES_ROUTES_H
#define MPITAP_CORE_MPI_TABLES_ROUTES_H

#include "core/mpi/abi/vendor.h"
#include "core/profile/thread.h"

typedef struct route {
  uint64_t handle; /* no communicator has the handle 0; another thread may clear it */
  int32_t rank, world_rank;
  uint32_t communicator;
  peer_record *peer;
} route;

enum { ROUTE_SLOTS = 128 };

typedef struct route_cache {
  route slots[ROUTE_SLOTS];
  struct route_cache *older;
  bool is_listed;
} route_cache;

THREAD_PART(route_cache, routes)

INLINE route *route_slot(thread *self, MPI_Comm comm, int rank) {
  return &routes_of(self)->slots[(handle_hash(HANDLE_KEY(comm)) + (uint32_t)rank) % ROUTE_SLOTS];
}

INLINE bool route_leads_to(const route *slot, MPI_Comm comm, int rank) {
  return likely(PEEK(slot->handle) == HANDLE_KEY(comm)) && likely(slot->rank == rank);
}

void route_add(thread *self, MPI_Comm comm, int rank, uint32_t communicator, int32_t world_rank);

/* Drops every thread's routes through a communicator that is being freed. */
void routes_forget(uint64_t handle);

#endif
