#include "core/mpi/account/collectives.h"

void account_synchronisation(thread *self, uint64_t handle) {
  const communicator *known = self->recording ? communicator_find(handle) : NULL;
  if (known)
    collective_count_blocking(self, known, (envelope){known->id, RANK_NONE, OPERATION_OTHER, 0}, 0);
}

void start_collective(thread *self, request *entry) {
  if (entry->flags & IS_PERSISTENT) entry->record.sequence++;
  request_activate(self, entry, ROLE_COLLECTIVE);
  collective_count(self, TRACE_ICOLLECTIVE, request_envelope(entry), entry->bytes_received,
                   entry->record.sequence);
  if (self->tracing) entry->traced = trace_new_request(&self->trace);
}

void account_icollective(thread *self, const collective_arguments *given, MPI_Request handle,
                         bool persistent) {
  communicator *comm = communicator_of(given->comm);
  volume bytes = volume_of(*given, comm);
  envelope call = collective_envelope(given, comm, bytes);
  uint64_t sequence = collective_sequence(comm), key = HANDLE_KEY(handle);
  TABLES_LOCKED;
  request *entry = persistent ? pending_add_persistent(self, key, ROLE_COLLECTIVE, call)
                              : pending_add(self, key, ROLE_COLLECTIVE, call);
  if (!entry) return;
  entry->bytes_received = bytes.received;
  entry->group = comm->members->id;
  entry->remote_group = comm->is_inter ? comm->peers->id : NO_ID;
  entry->record.sequence = persistent ? (sequence + 1) * PERSISTENT_SEQUENCE : sequence;
  if (!persistent) start_collective(self, entry);
}

void collective_failed(uint64_t handle, int error) {
  communicator *known = communicator_find(handle);
  int class = error_class(error);
  bool refused = class == MPI_ERR_ARG || class == MPI_ERR_BUFFER || class == MPI_ERR_COUNT ||
                 class == MPI_ERR_TYPE || class == MPI_ERR_ROOT || class == MPI_ERR_OP;
  if (known && refused && known->record->collectives) known->record->collectives--;
}
