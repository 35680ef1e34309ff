#include "core/mpi/messages.h"

void skip_message(thread *self, direction way, envelope message) {
  TABLES_LOCKED;
  channel_skip(self, way, message);
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status) {
  const communicator *known = communicator_of(sent.comm);
  int halves = (sent.peer != MPI_PROC_NULL) + (source != MPI_PROC_NULL);
  uint64_t larger = 0;
  if (sent.peer != MPI_PROC_NULL) {
    envelope message = envelope_to(known, sent);
    if (self->recording) count_sent(self, self->site, message, self->ticks >> (halves - 1));
    trace_blocking(self, SENT, message);
    larger = message.bytes;
  }
  if (source != MPI_PROC_NULL) {
    envelope message = envelope_from(known->id, known->peers, status);
    if (self->recording) count_received(self, self->site, message, self->ticks >> (halves - 1));
    trace_blocking(self, RECEIVED, message);
    if (message.bytes > larger) larger = message.bytes;
  }
  if (halves && self->recording) tally_size(self, self->site, larger, self->ticks);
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
  if (given.tag == MPI_ANY_TAG) given.tag = TAG_ANY;
  envelope message = envelope_to(known, given);
  TABLES_LOCKED;
  request *entry = request_add(HANDLE_KEY(handle), role, known->peers, message);
  if (entry) entry->flags = IS_PERSISTENT;
}

void account_probe(thread *self, MPI_Comm comm, const any_status *status, bool blocking) {
  if (status->MPI_SOURCE == MPI_PROC_NULL || !self->recording) return;
  const communicator *known = communicator_of(comm);
  envelope found = envelope_from(known->id, known->peers, status);
  peer_tally(self, found.peer)->ticks += call_waited(self);
  if (blocking && self->tracing)
    TRACE_NUMBERS(self, TRACE_PROBED, found.communicator, zigzag(found.peer), zigzag(found.tag));
}

void account_matched_probe(thread *self, MPI_Comm comm, const any_status *status,
                           MPI_Message handle) {
  if (handle == MPI_MESSAGE_NO_PROC) return;
  account_probe(self, comm, status, false);
  const communicator *known = communicator_of(comm);
  envelope found = envelope_from(known->id, known->peers, status);
  TABLES_LOCKED;
  start_receive(self, request_add(HANDLE_KEY(handle), ROLE_RECEIVE, known->peers, found), found);
}
