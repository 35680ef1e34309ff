#include "core/mpi/account/collectives.h"

static NOINLINE volume any_volume(const collective_arguments *given, communicator *comm) {
  return volume_of(*given, comm);
}

void account_collective(thread *self, const collective_arguments *given) {
  account_collective_quickly(self, given);
}

void account_synchronisation(thread *self, uint64_t handle) {
  const communicator *known = self->recording ? communicator_find(handle) : NULL;
  if (known)
    collective_count_blocking(self, known, (envelope){known->id, RANK_NONE, OPERATION_OTHER, 0}, 0);
}

static request *add_request(const communicator *comm, envelope call, volume bytes,
                            MPI_Request handle) {
  request *entry = request_add(HANDLE_KEY(handle), ROLE_COLLECTIVE, comm->peers, call);
  if (!entry) return NULL;
  entry->bytes_received = bytes.received;
  entry->group = comm->members->id;
  entry->remote_group = comm->is_inter ? comm->peers->id : NO_ID;
  entry->record.sequence = collective_sequence(comm);
  return entry;
}

void start_collective(thread *self, request *entry) {
  if (entry->flags & IS_PERSISTENT) entry->record.sequence++;
  request_activate(self, entry, ROLE_COLLECTIVE);
  collective_count(self, TRACE_ICOLLECTIVE, request_envelope(entry), entry->bytes_received,
                   entry->record.sequence);
  if (self->tracing) entry->traced = trace_new_request(&self->trace);
}

void account_icollective(thread *self, const collective_arguments *given, MPI_Request handle) {
  communicator *comm = communicator_of(given->comm);
  volume bytes = any_volume(given, comm);
  TABLES_LOCKED;
  request *entry = add_request(comm, collective_envelope(given, comm, bytes), bytes, handle);
  if (entry) start_collective(self, entry);
}

void account_collective_init(const collective_arguments *given, MPI_Request handle) {
  communicator *comm = communicator_of(given->comm);
  volume bytes = any_volume(given, comm);
  TABLES_LOCKED;
  request *entry = add_request(comm, collective_envelope(given, comm, bytes), bytes, handle);
  if (!entry) return;
  entry->flags = IS_PERSISTENT;
  entry->record.sequence = (entry->record.sequence + 1) * PERSISTENT_SEQUENCE;
}

void collective_failed(uint64_t handle, int error) {
  communicator *known = communicator_find(handle);
  int class = error_class(error);
  bool refused = class == MPI_ERR_ARG || class == MPI_ERR_BUFFER || class == MPI_ERR_COUNT ||
                 class == MPI_ERR_TYPE || class == MPI_ERR_ROOT || class == MPI_ERR_OP;
  if (known && refused && known->record->collectives) known->record->collectives--;
}
