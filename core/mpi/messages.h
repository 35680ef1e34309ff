/* Accounts for point-to-point calls. Each runs after its call has succeeded, between call_stop and
 * call_close: the message is on its way by then, and MPI has vouched for the handles. */
#ifndef MPITAP_CORE_MPI_MESSAGES_H
#define MPITAP_CORE_MPI_MESSAGES_H

#include "core/mpi/channels.h"
#include "core/mpi/communicators.h"
#include "core/mpi/datatypes.h"
#include "core/tallies.h"

/* One direction of a call, as the program gave it. */
typedef struct message_arguments {
  int64_t count;
  MPI_Datatype type;
  int peer, tag;
  MPI_Comm comm;
} message_arguments;

#define MESSAGE(count, type, peer, tag, comm) ((message_arguments){count, type, peer, tag, comm})

INLINE envelope envelope_to(const communicator *comm, message_arguments given) {
  return (envelope){comm->id, group_world_rank(comm->peers, given.peer), given.tag,
                    datatype_bytes(given.count, given.type)};
}

/* It keeps the bytes of the last detail, so that the trace need not say that they changed. */
INLINE envelope envelope_wanted(const thread *self, const communicator *comm, int peer, int tag) {
  return (envelope){comm->id, group_world_rank(comm->peers, peer),
                    tag == MPI_ANY_TAG ? TAG_ANY : tag, self->trace.last.bytes};
}

INLINE envelope envelope_from(uint32_t communicator_id, const group *peers,
                              const any_status *status) {
  return (envelope){communicator_id, group_world_rank(peers, status->MPI_SOURCE), status->MPI_TAG,
                    status_bytes(status)};
}

INLINE void count_sent(thread *self, const site *where, envelope message, uint64_t waited) {
  peer_record *peer = peer_tally(self, message.peer);
  where->record->bytes_sent += message.bytes;
  peer->messages_sent++;
  peer->bytes_sent += message.bytes;
  peer->ticks += waited;
}

INLINE void count_received(thread *self, const site *where, envelope message, uint64_t waited) {
  peer_record *peer = peer_tally(self, message.peer);
  where->record->bytes_received += message.bytes;
  peer->messages_received++;
  peer->bytes_received += message.bytes;
  peer->ticks += waited;
}

void skip_message(thread *self, direction way, envelope message);

INLINE void trace_blocking(thread *self, direction way, envelope message) {
  if (likely(!self->counting)) return;
  if (likely(self->tracing)) {
    self->trace.cursor = trace_envelope(self, way == SENT ? TRACE_SEND : TRACE_RECEIVE, message);
  } else {
    skip_message(self, way, message);
  }
}

INLINE void account_send(thread *self, message_arguments given) {
  if (given.peer == MPI_PROC_NULL) return;
  envelope message = envelope_to(communicator_of(given.comm), given);
  if (likely(self->recording)) {
    count_sent(self, self->site, message, self->ticks);
    tally_size(self, self->site, message.bytes, self->ticks);
  }
  trace_blocking(self, SENT, message);
}

INLINE void account_receive(thread *self, int peer, MPI_Comm comm, const any_status *status) {
  if (peer == MPI_PROC_NULL) return;
  const communicator *known = communicator_of(comm);
  envelope message = envelope_from(known->id, known->peers, status);
  if (likely(self->recording)) {
    count_received(self, self->site, message, call_waited(self));
    tally_size(self, self->site, message.bytes, self->ticks);
  }
  trace_blocking(self, RECEIVED, message);
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status);

/* After a receive that failed. If it was truncated, a message still took its turn, and so did the
 * one that the same call sent to `destination`. */
void account_failed_receive(thread *self, int error, message_arguments wanted, int destination,
                            int sent_tag);

/* These two start an entry, which is null if there was no room. Hold the tables' lock. */

INLINE void start_send(thread *self, request *entry, envelope message) {
  if (likely(self->recording)) {
    count_sent(self, self->site, message, 0);
    tally_size(self, self->site, message.bytes, self->ticks);
  }
  if (likely(entry)) request_activate(self, entry, ROLE_SEND);
  if (likely(!self->counting)) return;
  if (likely(self->tracing && entry)) {
    self->trace.cursor = trace_envelope(self, TRACE_ISEND, message);
    entry->traced = trace_new_request(self);
  } else {
    channel_skip(self, SENT, message);
  }
}

INLINE void start_receive(thread *self, request *entry, envelope wanted) {
  if (likely(entry)) request_activate(self, entry, ROLE_RECEIVE);
  if (likely(!self->counting)) return;
  if (unlikely(!entry)) {
    channel_skip(self, RECEIVED, wanted);
  } else if (likely(self->tracing)) {
    self->trace.cursor = trace_envelope(self, TRACE_POST, wanted);
    entry->traced = trace_new_request(self);
  } else {
    channel_defer(entry);
  }
}

INLINE void account_isend(thread *self, message_arguments given, MPI_Request handle) {
  if (given.peer == MPI_PROC_NULL) return;
  const communicator *known = communicator_of(given.comm);
  envelope message = envelope_to(known, given);
  TABLES_LOCKED;
  start_send(self, request_add(HANDLE_KEY(handle), ROLE_SEND, known->peers, message), message);
}

INLINE void account_irecv(thread *self, int peer, int tag, MPI_Comm comm, MPI_Request handle) {
  if (peer == MPI_PROC_NULL) return;
  const communicator *known = communicator_of(comm);
  envelope wanted = envelope_wanted(self, known, peer, tag);
  TABLES_LOCKED;
  start_receive(self, request_add(HANDLE_KEY(handle), ROLE_RECEIVE, known->peers, wanted), wanted);
}

void account_isendrecv(thread *self, message_arguments sent, message_arguments wanted,
                       MPI_Request handle);

/* A persistent request of a point-to-point role. */
void account_prepare(request_role role, message_arguments given, MPI_Request handle);

/* A probe that found a message. For a matched probe, that message is `handle` from now on. */
void account_probe(thread *self, MPI_Comm comm, const any_status *status, bool blocking);
void account_matched_probe(thread *self, MPI_Comm comm, const any_status *status,
                           MPI_Message handle);

#endif
