#include "core/mpi/collectives.h"

#include "core/mpi/datatypes.h"
#include "core/tallies.h"

typedef struct volume {
  uint64_t sent, received;
} volume;

/* The bytes for peer number `index`. */
static uint64_t one_block(const collective_arguments *given, const buffer_arguments *side,
                          int index) {
  int64_t count = side->count;
  if (side->counts)
    count = given->large_counts ? ((const MPI_Count *)side->counts)[index]
                                : ((const int *)side->counts)[index];
  if (count <= 0) return 0;
  if (!side->types) return datatype_bytes(count, side->type);
  return datatype_bytes(count, given->fortran
                                   ? FROM_FORTRAN(Type, ((const MPI_Fint *)side->types)[index])
                                   : ((const MPI_Datatype *)side->types)[index]);
}

static uint64_t all_blocks(const collective_arguments *given, const buffer_arguments *side,
                           int peers, uint64_t missing) {
  if (!side->counts)
    return peers ? one_block(given, side, 0) * (uint64_t)(peers - __builtin_popcountll(missing))
                 : 0;
  uint64_t bytes = 0;
  for (int index = 0; index < peers; index++) {
    if (index >= 64 || !(missing >> index & 1)) bytes += one_block(given, side, index);
  }
  return bytes;
}

static volume neighbor_volume(const collective_arguments *given, communicator *comm) {
  const neighbors *around = communicator_neighbors(comm, given->comm);
  bool gathers =
      given->operation == OPERATION_ALLGATHER || given->operation == OPERATION_ALLGATHERV;
  volume bytes = {0, all_blocks(given, &given->receive, around->sources, around->missing)};
  if (!gathers) {
    bytes.sent = all_blocks(given, &given->send, around->destinations, around->missing);
  } else if (around->destinations > __builtin_popcountll(around->missing)) {
    bytes.sent = one_block(given, &given->send, 0);
  }
  return bytes;
}

static volume rooted_volume(const collective_arguments *given, const communicator *comm) {
  if (comm->is_inter && given->root == MPI_PROC_NULL) return (volume){0, 0};
  bool is_root = given->root == (comm->is_inter ? MPI_ROOT : comm->rank);
  bool is_member = !is_root || !comm->is_inter;
  if (given->operation == OPERATION_BCAST || given->operation == OPERATION_REDUCE) {
    uint64_t bytes = one_block(given, &given->send, 0);
    if (given->operation == OPERATION_BCAST)
      return (volume){is_root ? bytes : 0, is_root ? 0 : bytes};
    return (volume){is_member ? bytes : 0, is_root ? bytes : 0};
  }
  bool gathers = given->operation == OPERATION_GATHER || given->operation == OPERATION_GATHERV;
  const buffer_arguments *part = gathers ? &given->send : &given->receive;
  const buffer_arguments *whole = gathers ? &given->receive : &given->send;
  uint64_t own = !is_member                  ? 0
                 : is_root && part->in_place ? one_block(given, whole, comm->rank)
                                             : one_block(given, part, 0);
  uint64_t all = is_root ? all_blocks(given, whole, comm->peers->size, 0) : 0;
  return gathers ? (volume){own, all} : (volume){all, own};
}

static bool has_root(collective_operation operation) {
  return (operation >= OPERATION_BCAST && operation <= OPERATION_SCATTERV) ||
         operation == OPERATION_REDUCE;
}

static volume volume_of(const collective_arguments *given, communicator *comm) {
  const buffer_arguments *send = &given->send, *receive = &given->receive;
  int peers = comm->peers->size;
  if (given->among_neighbors) return neighbor_volume(given, comm);
  if (has_root(given->operation)) return rooted_volume(given, comm);
  switch (given->operation) {
    case OPERATION_ALLREDUCE:
    case OPERATION_SCAN:
    case OPERATION_EXSCAN: {
      uint64_t bytes = one_block(given, send, 0);
      return (volume){bytes, given->operation == OPERATION_EXSCAN && comm->rank == 0 ? 0 : bytes};
    }
    case OPERATION_ALLGATHER:
    case OPERATION_ALLGATHERV:
      return (volume){
          send->in_place ? one_block(given, receive, comm->rank) : one_block(given, send, 0),
          all_blocks(given, receive, peers, 0)};
    case OPERATION_ALLTOALL:
    case OPERATION_ALLTOALLV:
    case OPERATION_ALLTOALLW:
      return (volume){all_blocks(given, send->in_place ? receive : send, peers, 0),
                      all_blocks(given, receive, peers, 0)};
    case OPERATION_REDUCE_SCATTER:
    case OPERATION_REDUCE_SCATTER_BLOCK:
      return (volume){all_blocks(given, receive, comm->members->size, 0),
                      one_block(given, receive, comm->rank)};
    default: return (volume){0, 0};
  }
}

static envelope envelope_of(const collective_arguments *given, const communicator *comm,
                            volume bytes) {
  int32_t root = RANK_NONE;
  if (has_root(given->operation))
    root = comm->is_inter && given->root == MPI_ROOT ? this_process->rank
                                                     : group_world_rank(comm->peers, given->root);
  return (envelope){comm->id, root,
                    given->among_neighbors ? OPERATION_NEIGHBOR : (int32_t)given->operation,
                    bytes.sent};
}

envelope collective_describe(const collective_arguments *given, communicator *comm,
                             uint64_t *received) {
  volume bytes = volume_of(given, comm);
  *received = bytes.received;
  return envelope_of(given, comm, bytes);
}

/* A communicator that was first seen in this call has not counted it. */
static uint64_t sequence_of(const communicator *comm) {
  if (comm->record->collectives == 0) comm->record->collectives = 1;
  return comm->record->collectives - 1;
}

static void count(thread *self, trace_message kind, envelope call, uint64_t received,
                  uint64_t sequence) {
  if (!self->recording) return;
  site_record *record = self->site->record;
  record->bytes_sent += call.bytes;
  record->bytes_received += received;
  if (call.tag != OPERATION_BARRIER && call.tag < OPERATION_CREATE)
    tally_size(self, self->site, call.bytes > received ? call.bytes : received, self->ticks);
  if (self->tracing)
    self->trace.cursor =
        put_number(put_number(trace_envelope(self, kind, call), received), sequence);
}

static void count_blocking(thread *self, const communicator *comm, envelope call,
                           uint64_t received) {
  count(self, TRACE_COLLECTIVE, call, received, sequence_of(comm));
  team_tally(self, comm->members->id, comm->is_inter ? comm->peers->id : NO_ID)->ticks +=
      self->ticks;
}

void account_collective(thread *self, const collective_arguments *given) {
  if (!self->recording) return;
  communicator *comm = communicator_of(given->comm);
  volume bytes = volume_of(given, comm);
  count_blocking(self, comm, envelope_of(given, comm, bytes), bytes.received);
}

void account_synchronisation(thread *self, uint64_t handle) {
  const communicator *known = self->recording ? communicator_find(handle) : NULL;
  if (known) count_blocking(self, known, (envelope){known->id, RANK_NONE, OPERATION_OTHER, 0}, 0);
}

static request *add_request(const communicator *comm, envelope call, volume bytes,
                            MPI_Request handle) {
  request *entry = request_add(HANDLE_KEY(handle), ROLE_COLLECTIVE, comm->peers, call);
  if (!entry) return NULL;
  entry->bytes_received = bytes.received;
  entry->group = comm->members->id;
  entry->remote_group = comm->is_inter ? comm->peers->id : NO_ID;
  entry->record.sequence = sequence_of(comm);
  return entry;
}

void start_collective(thread *self, request *entry) {
  if (entry->flags & IS_PERSISTENT) entry->record.sequence++;
  request_activate(self, entry, ROLE_COLLECTIVE);
  count(self, TRACE_ICOLLECTIVE, request_envelope(entry), entry->bytes_received,
        entry->record.sequence);
  if (self->tracing) entry->traced = trace_new_request(self);
}

void account_icollective(thread *self, const collective_arguments *given, MPI_Request handle) {
  communicator *comm = communicator_of(given->comm);
  volume bytes = volume_of(given, comm);
  TABLES_LOCKED;
  request *entry = add_request(comm, envelope_of(given, comm, bytes), bytes, handle);
  if (entry) start_collective(self, entry);
}

void account_collective_init(const collective_arguments *given, MPI_Request handle) {
  communicator *comm = communicator_of(given->comm);
  volume bytes = volume_of(given, comm);
  TABLES_LOCKED;
  request *entry = add_request(comm, envelope_of(given, comm, bytes), bytes, handle);
  if (!entry) return;
  entry->flags = IS_PERSISTENT;
  entry->record.sequence = (entry->record.sequence + 1) << 32;
}

void collective_failed(uint64_t handle, int error) {
  communicator *known = communicator_find(handle);
  int class = error_class(error);
  bool refused = class == MPI_ERR_ARG || class == MPI_ERR_BUFFER || class == MPI_ERR_COUNT ||
                 class == MPI_ERR_TYPE || class == MPI_ERR_ROOT || class == MPI_ERR_OP;
  if (known && refused && known->record->collectives) known->record->collectives--;
}
