#include "core/mpi/account/messages.h"

static void skip_message(thread *self, direction way, envelope message) {
  TABLES_LOCKED;
  channel_skip(self, way, message);
}

const route *route_find(thread *self, route *slot, MPI_Comm comm, int rank) {
  const communicator *known = communicator_of(comm);
  int32_t world_rank = group_world_rank(known->peers, rank);
  *slot = (route){HANDLE_KEY(comm), rank, world_rank, known->id,
                  peer_tally(&self->tallies, world_rank)};
  self->has_routes = true;
  return slot;
}

static envelope envelope_wanted(const thread *self, const communicator *comm, int peer, int tag) {
  return (envelope){comm->id, group_world_rank(comm->peers, peer),
                    tag == MPI_ANY_TAG ? TAG_ANY : tag, self->trace.last.bytes};
}

static void trace_or_skip(thread *self, direction way, envelope message) {
  if (self->tracing) return trace_blocking(self, way, message);
  skip_message(self, way, message);
}

/* Counts a message if recording is on, and gives its envelope. */
static envelope account_message(thread *self, direction way, MPI_Comm comm, int rank, int tag,
                                uint64_t bytes, uint64_t waited) {
  const route *to = route_to(self, comm, rank);
  if (self->recording)
    count_message(self, way, (tallies){to, size_tally(&self->tallies, self->site, bytes), bytes},
                  waited);
  return envelope_by(to, tag, bytes);
}

static envelope account_sent(thread *self, message_arguments given, uint64_t waited) {
  return account_message(self, SENT, given.comm, given.peer, given.tag,
                         datatype_bytes(given.count, given.type), waited);
}

void account_send(thread *self, message_arguments given) {
  if (given.peer == MPI_PROC_NULL) return;
  envelope message = account_sent(self, given, self->ticks);
  if (self->counting) trace_or_skip(self, SENT, message);
}

void account_receive(thread *self, int source, MPI_Comm comm, const any_status *status) {
  if (source == MPI_PROC_NULL) return;
  envelope message = account_message(self, RECEIVED, comm, status->MPI_SOURCE, status->MPI_TAG,
                                     status_bytes(status), call_waited(self));
  if (self->counting) trace_or_skip(self, RECEIVED, message);
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status) {
  bool sends = sent.peer != MPI_PROC_NULL, receives = source != MPI_PROC_NULL;
  uint64_t bytes_sent = sends ? datatype_bytes(sent.count, sent.type) : 0;
  uint64_t bytes_received = receives ? status_bytes(status) : 0;
  uint64_t share = self->ticks >> (sends && receives);
  if (sends) {
    const route *way = route_to(self, sent.comm, sent.peer);
    if (self->recording) count_sent(self->site->record, way->peer, bytes_sent);
    if (self->recording) way->peer->ticks += share;
    if (self->counting) trace_or_skip(self, SENT, envelope_by(way, sent.tag, bytes_sent));
  }
  if (receives) {
    const route *way = route_to(self, sent.comm, status->MPI_SOURCE);
    if (self->recording) count_received(self->site->record, way->peer, bytes_received);
    if (self->recording) way->peer->ticks += share;
    if (self->counting)
      trace_or_skip(self, RECEIVED, envelope_by(way, status->MPI_TAG, bytes_received));
  }
  if ((sends || receives) && self->recording)
    tally_size(&self->tallies, self->site,
               bytes_sent > bytes_received ? bytes_sent : bytes_received, self->ticks);
}

void start_send(thread *self, request *entry, envelope message) {
  if (self->recording) {
    count_sent(self->site->record, peer_tally(&self->tallies, message.peer), message.bytes);
    tally_size(&self->tallies, self->site, message.bytes, self->ticks);
  }
  if (entry) request_activate(self, entry, ROLE_SEND);
  if (self->tracing && entry) {
    self->trace.cursor = trace_envelope(&self->trace, TRACE_ISEND, message);
    entry->traced = trace_new_request(&self->trace);
  } else if (self->counting) {
    channel_skip(self, SENT, message);
  }
}

void start_receive(thread *self, request *entry, envelope wanted) {
  if (entry) request_activate(self, entry, ROLE_RECEIVE);
  if (!self->counting) return;
  if (!entry) {
    channel_skip(self, RECEIVED, wanted);
  } else if (self->tracing) {
    self->trace.cursor = trace_envelope(&self->trace, TRACE_POST, wanted);
    entry->traced = trace_new_request(&self->trace);
  } else {
    channel_defer(entry);
  }
}

void account_isend(thread *self, message_arguments given, MPI_Request handle) {
  if (given.peer == MPI_PROC_NULL) return;
  if (request_is_finished_send(handle)) {
    envelope message = account_sent(self, given, 0);
    if (self->tracing) trace_finished_send(self, message);
    if (self->counting && !self->tracing) skip_message(self, SENT, message);
    return;
  }
  envelope message = envelope_by(route_to(self, given.comm, given.peer), given.tag,
                                 datatype_bytes(given.count, given.type));
  TABLES_LOCKED;
  start_send(self, request_add(HANDLE_KEY(handle), ROLE_SEND, NULL, message), message);
}

void account_irecv(thread *self, int source, int tag, MPI_Comm comm, MPI_Request handle) {
  if (source == MPI_PROC_NULL) return;
  if (source != MPI_ANY_SOURCE) route_to(self, comm, source); /* for the next call */
  const communicator *known = communicator_of(comm);
  envelope wanted = envelope_wanted(self, known, source, tag);
  TABLES_LOCKED;
  start_receive(self, request_add(HANDLE_KEY(handle), ROLE_RECEIVE, known->peers, wanted), wanted);
}

void account_failed_receive(thread *self, int error, message_arguments wanted, int destination,
                            int sent_tag) {
  if (!self->counting || error_class(error) != MPI_ERR_TRUNCATE) return;
  const communicator *known = communicator_of(wanted.comm);
  if (destination != MPI_PROC_NULL)
    skip_message(self, SENT, envelope_wanted(self, known, destination, sent_tag));
  skip_message(self, RECEIVED, envelope_wanted(self, known, wanted.peer, wanted.tag));
}

void account_isendrecv(thread *self, message_arguments sent, message_arguments wanted,
                       MPI_Request handle) {
  account_send(self, sent);
  if (wanted.peer == MPI_PROC_NULL) return;
  const communicator *known = communicator_of(wanted.comm);
  envelope message = envelope_wanted(self, known, wanted.peer, wanted.tag);
  uint64_t room = datatype_bytes(wanted.count, wanted.type);
  TABLES_LOCKED;
  request *entry = request_add(HANDLE_KEY(handle), ROLE_RECEIVE, known->peers, message);
  start_receive(self, entry, message);
  if (!entry || ISENDRECV_FILLS_STATUS) return;
  entry->flags |= HAS_EMPTY_STATUS;
  entry->bytes_received = room;
}

void account_prepare(request_role role, message_arguments given, MPI_Request handle) {
  if (given.peer == MPI_PROC_NULL) return;
  const communicator *known = communicator_of(given.comm);
  envelope message = {known->id, group_world_rank(known->peers, given.peer),
                      given.tag == MPI_ANY_TAG ? TAG_ANY : given.tag,
                      datatype_bytes(given.count, given.type)};
  TABLES_LOCKED;
  request *entry = request_add(HANDLE_KEY(handle), role, known->peers, message);
  if (entry) entry->flags = IS_PERSISTENT;
}

void account_probe(thread *self, MPI_Comm comm, const any_status *status, bool blocking) {
  if (status->MPI_SOURCE == MPI_PROC_NULL || !self->recording) return;
  const route *way = route_to(self, comm, status->MPI_SOURCE);
  way->peer->ticks += call_waited(self);
  if (blocking && self->tracing)
    TRACE_NUMBERS(&self->trace, TRACE_PROBED, way->communicator, zigzag(way->world_rank),
                  zigzag(status->MPI_TAG));
}

void account_matched_probe(thread *self, MPI_Comm comm, const any_status *status,
                           MPI_Message handle) {
  if (handle == MPI_MESSAGE_NO_PROC) return;
  account_probe(self, comm, status, false);
  envelope found =
      envelope_by(route_to(self, comm, status->MPI_SOURCE), status->MPI_TAG, status_bytes(status));
  TABLES_LOCKED;
  start_receive(self, request_add(HANDLE_KEY(handle), ROLE_RECEIVE, NULL, found), found);
}
