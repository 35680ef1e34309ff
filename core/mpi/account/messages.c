#include "core/mpi/account/messages.h"

void route_find(thread *self, MPI_Comm comm, int rank) {
  const communicator *known = communicator_of(comm);
  route_add(self, comm, rank, known->id, group_world_rank(known->peers, rank));
}

void skip_message(thread *self, direction way, envelope message) {
  TABLES_LOCKED;
  channel_skip(self, way, message);
}

INLINE void account_half(thread *self, direction way, const route *other, int tag, uint64_t bytes,
                         uint64_t waited) {
  if (self->recording) {
    count_bytes(self->site, way, other->peer, bytes);
    other->peer->ticks += waited;
  }
  trace_whole(self, way == SENT ? TRACE_SEND : TRACE_RECEIVE, envelope_by(other, tag, bytes));
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status) {
  bool sends = sent.peer != MPI_PROC_NULL, receives = source != MPI_PROC_NULL;
  uint64_t bytes_sent = sends ? datatype_bytes(sent.count, sent.type) : 0;
  uint64_t bytes_received = receives ? status_bytes(status) : 0;
  uint64_t share = self->ticks >> (sends && receives);
  if (sends)
    account_half(self, SENT, route_to(self, sent.comm, sent.peer), sent.tag, bytes_sent, share);
  if (receives)
    account_half(self, RECEIVED, route_to(self, sent.comm, status->MPI_SOURCE), status->MPI_TAG,
                 bytes_received, share);
  if ((sends || receives) && self->recording)
    count_size_of_both(self, self->site, bytes_sent, bytes_received, self->ticks);
}

void account_isendrecv(thread *self, message_arguments sent, message_arguments wanted,
                       MPI_Request handle) {
  account_send(self, sent);
  if (wanted.peer == MPI_PROC_NULL) return account_request(self, handle);
  request *entry = account_irecv(self, wanted.peer, wanted.tag, wanted.comm, handle);
  if (!entry || ISENDRECV_FILLS_STATUS) return;
  uint64_t room = datatype_bytes(wanted.count, wanted.type);
  TABLES_LOCKED;
  entry->flags |= HAS_EMPTY_STATUS;
  entry->owner = NULL;
  entry->bytes_received = room;
}

static envelope envelope_given(const communicator *comm, int peer, int tag, uint64_t bytes) {
  return (envelope){comm->id, group_world_rank(comm->peers, peer), wanted_tag(tag), bytes};
}

void account_failed_receive(thread *self, int error, message_arguments wanted, int destination,
                            int sent_tag) {
  if (!self->counting || error_class(error) != MPI_ERR_TRUNCATE) return;
  const communicator *known = communicator_of(wanted.comm);
  if (destination != MPI_PROC_NULL)
    skip_message(self, SENT, envelope_given(known, destination, sent_tag, 0));
  skip_message(self, RECEIVED, envelope_given(known, wanted.peer, wanted.tag, 0));
}

void account_request(thread *self, MPI_Request handle) {
  TABLES_LOCKED;
  pending_evict(self, HANDLE_KEY(handle), false);
}

void account_prepare(thread *self, request_role role, message_arguments given, MPI_Request handle) {
  if (given.peer == MPI_PROC_NULL) return account_request(self, handle);
  const communicator *known = communicator_of(given.comm);
  envelope message =
      envelope_given(known, given.peer, given.tag, datatype_bytes(given.count, given.type));
  TABLES_LOCKED;
  request *entry = pending_add_persistent(self, HANDLE_KEY(handle), role, message);
  if (entry) entry->peers = known->peers;
}

/* A partitioned message always fills its buffer, so both ends count it as it starts. */
void start_prepared(thread *self, request *entry) {
  envelope message = request_envelope(entry);
  direction way =
      entry->role == ROLE_SEND || entry->role == ROLE_PARTITIONED_SEND ? SENT : RECEIVED;
  peer_record *peer = message.peer == RANK_ANY ? NULL : peer_tally(&self->tallies, message.peer);
  if (peer && entry->role != ROLE_RECEIVE) account_message(self, way, peer, message.bytes, 0);
  if (entry->role >= ROLE_PARTITIONED_SEND) return request_activate(self, entry, entry->role);
  pending_start(self, entry, way, peer, message);
}

void account_probe(thread *self, MPI_Comm comm, const any_status *status, bool blocking) {
  if (status->MPI_SOURCE == MPI_PROC_NULL || !self->recording) return;
  const route *from = route_to(self, comm, status->MPI_SOURCE);
  from->peer->ticks += call_waited(self);
  if (blocking && self->tracing)
    TRACE_NUMBERS(&self->trace, TRACE_PROBED, from->communicator, zigzag(from->world_rank),
                  zigzag(status->MPI_TAG));
}

void account_matched_probe(thread *self, MPI_Comm comm, const any_status *status,
                           MPI_Message handle) {
  if (handle == MPI_MESSAGE_NO_PROC) return;
  account_probe(self, comm, status, false);
  envelope found =
      envelope_by(route_to(self, comm, status->MPI_SOURCE), status->MPI_TAG, status_bytes(status));
  TABLES_LOCKED;
  request *entry = pending_add(self, HANDLE_KEY(handle), ROLE_RECEIVE, found);
  pending_start(self, entry, RECEIVED, NULL, found);
}
