/* Accounts for collectives. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_COLLECTIVES_H
#define MPITAP_CORE_MPI_ACCOUNT_COLLECTIVES_H

#include "core/mpi/account/pending.h"
#include "core/mpi/account/volumes.h"

/* Before the call, also while recording is off, so that a reader can tell who has reached it. */
STEP void collective_enter(uint64_t handle) {
  communicator *known = communicator_find(handle);
  if (likely(known)) known->record->collectives++;
}

/* Takes that back, if the error shows that the call never began. */
COLD void collective_failed(uint64_t handle, int error);

/* Its peer is the root, as a world rank. */
INLINE envelope collective_envelope(const collective_arguments *given, const communicator *comm,
                                    volume bytes) {
  int32_t root = RANK_NONE;
  if (has_root(given->operation))
    root = comm->is_inter && given->root == MPI_ROOT ? this_process->rank
                                                     : group_world_rank(comm->peers, given->root);
  return (envelope){comm->id, root,
                    given->among_neighbors ? OPERATION_NEIGHBOR : (int32_t)given->operation,
                    bytes.sent};
}

/* A communicator that was first seen in this call has not counted it. */
INLINE uint64_t collective_sequence(const communicator *comm) {
  if (comm->record->collectives == 0) comm->record->collectives = 1;
  return comm->record->collectives - 1;
}

INLINE void collective_count(thread *self, trace_message kind, envelope call, uint64_t received,
                             uint64_t sequence) {
  if (!is_recording(self)) return;
  if (call.tag != OPERATION_BARRIER && call.tag < OPERATION_CREATE)
    count_transfer(self, self->site, call.bytes, received, self->ticks);
  if (is_tracing(self))
    self->trace.cursor =
        put_number(put_number(trace_envelope(&self->trace, kind, call), received), sequence);
}

INLINE void collective_count_blocking(thread *self, const communicator *comm, envelope call,
                                      uint64_t received) {
  collective_count(self, TRACE_COLLECTIVE, call, received, collective_sequence(comm));
  team_tally(&self->tallies, comm->members->id, comm->is_inter ? comm->peers->id : NO_ID)->ticks +=
      self->ticks;
}

STEP void account_collective(thread *self, const collective_arguments *given) {
  if (!is_recording(self)) return;
  communicator *comm = communicator_of(given->comm);
  volume bytes = volume_of(*given, comm);
  collective_count_blocking(self, comm, collective_envelope(given, comm, bytes), bytes.received);
}

/* A collective that makes a request, and starts it unless it is persistent. */
void account_icollective(thread *self, const collective_arguments *given, MPI_Request handle,
                         bool persistent);

/* A collective without data, on a window. */
void account_synchronisation(thread *self, uint64_t handle);

/* Starts a persistent one. Hold the tables' lock. */
void start_collective(thread *self, request *entry);

#endif
