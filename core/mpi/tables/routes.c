#include "core/mpi/tables/routes.h"

static route_cache *newest;

void route_add(thread *self, MPI_Comm comm, int rank, uint32_t communicator, int32_t world_rank) {
  route_cache *cache = routes_of(self);
  if (!cache->is_listed) {
    STORE_LOCKED;
    cache->is_listed = true;
    cache->older = newest;
    newest = cache;
  }
  route *slot = route_slot(self, comm, rank);
  slot->rank = rank;
  slot->world_rank = world_rank;
  slot->communicator = communicator;
  slot->peer = peer_tally(&self->tallies, world_rank);
  POKE(slot->handle, HANDLE_KEY(comm));
}

void routes_forget(uint64_t handle) {
  STORE_LOCKED;
  for (route_cache *cache = newest; cache; cache = cache->older) {
    for (route *slot = cache->slots; slot < cache->slots + ROUTE_SLOTS; slot++) {
      if (PEEK(slot->handle) == handle) POKE(slot->handle, 0);
    }
  }
}
