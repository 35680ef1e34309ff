/* Accounts for point-to-point calls. Each runs after its call has succeeded, between call_stop and
 * call_close: the message is on its way by then, and MPI has vouched for the handles. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_MESSAGES_H
#define MPITAP_CORE_MPI_ACCOUNT_MESSAGES_H

#include "core/mpi/account/pending.h"
#include "core/mpi/tables/communicators.h"
#include "core/mpi/tables/datatypes.h"
#include "core/mpi/tables/routes.h"

/* One direction of a call, as the program gave it. */
typedef struct message_arguments {
  int64_t count;
  MPI_Datatype type;
  int peer, tag;
  MPI_Comm comm;
} message_arguments;

#define MESSAGE(count, type, peer, tag, comm) ((message_arguments){count, type, peer, tag, comm})

COLD void route_find(thread *self, MPI_Comm comm, int rank);

/* The route is good until the thread asks for another. */
INLINE const route *route_to(thread *self, MPI_Comm comm, int rank) {
  const route *slot = WORKED_OUT_ONCE(route_slot(self, comm, rank));
  if (!route_leads_to(slot, comm, rank)) route_find(self, comm, rank);
  return slot;
}

INLINE envelope envelope_by(const route *way, int tag, uint64_t bytes) {
  return (envelope){way->communicator, way->world_rank, tag, bytes};
}

INLINE int wanted_tag(int tag) { return tag == MPI_ANY_TAG ? TAG_ANY : tag; }

/* Counts a message at the open call's site. `waited` is the time to put down to the peer. */
INLINE void account_message(thread *self, direction way, peer_record *peer, uint64_t bytes,
                            uint64_t waited) {
  if (!is_recording(self)) return;
  peer->ticks += waited;
  count_message(self, self->site, way, peer, bytes, self->ticks);
}

COLD void skip_message(thread *self, direction way, envelope message);

/* Traces a message that begins and ends in the open call. */
INLINE void trace_whole(thread *self, trace_message kind, envelope message) {
  if (is_tracing(self)) {
    self->trace.cursor = trace_envelope(&self->trace, kind, message);
    if (kind == TRACE_ISEND)
      trace_done(&self->trace, trace_new_request(&self->trace), OUTCOME_COMPLETED);
  } else if (is_counting(self)) {
    skip_message(self, kind == TRACE_RECEIVE ? RECEIVED : SENT, message);
  }
}

STEP void account_send(thread *self, message_arguments given) {
  if (given.peer == MPI_PROC_NULL) return;
  uint64_t bytes = datatype_bytes(given.count, given.type);
  const route *to = route_to(self, given.comm, given.peer);
  account_message(self, SENT, to->peer, bytes, self->ticks);
  trace_whole(self, TRACE_SEND, envelope_by(to, given.tag, bytes));
}

STEP void account_receive(thread *self, int source, MPI_Comm comm, const any_status *status) {
  if (source == MPI_PROC_NULL) return;
  const route *from = route_to(self, comm, status->MPI_SOURCE);
  uint64_t bytes = status_bytes(status);
  account_message(self, RECEIVED, from->peer, bytes, call_waited(self));
  trace_whole(self, TRACE_RECEIVE, envelope_by(from, status->MPI_TAG, bytes));
}

/* A send that completed at once needs no entry, and in a trace it ends where it starts. */
STEP void account_isend(thread *self, message_arguments given, MPI_Request handle) {
  if (given.peer == MPI_PROC_NULL) return;
  uint64_t bytes = datatype_bytes(given.count, given.type);
  const route *to = route_to(self, given.comm, given.peer);
  account_message(self, SENT, to->peer, bytes, 0);
  envelope message = envelope_by(to, given.tag, bytes);
  if (request_is_finished_send(handle)) return trace_whole(self, TRACE_ISEND, message);
  TABLES_LOCKED;
  request *entry = pending_add(self, HANDLE_KEY(handle), ROLE_SEND, message);
  pending_start(self, entry, SENT, to->peer, message);
}

/* Gives its entry, if it has one. */
STEP request *account_irecv(thread *self, int source, int tag, MPI_Comm comm, MPI_Request handle) {
  if (source == MPI_PROC_NULL) return NULL;
  const route *from = route_to(self, comm, source);
  const group *peers = unlikely(source == MPI_ANY_SOURCE) ? communicator_of(comm)->peers : NULL;
  /* A post keeps the bytes of the last detail, so that the trace need not say that they changed. */
  envelope wanted = envelope_by(from, wanted_tag(tag), IS_PLAIN ? 0 : self->trace.last.bytes);
  TABLES_LOCKED;
  request *entry = pending_add(self, HANDLE_KEY(handle), ROLE_RECEIVE, wanted);
  if (entry && peers) entry->peers = peers;
  pending_start(self, entry, RECEIVED, peers ? NULL : from->peer, wanted);
  return entry;
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status);
void account_isendrecv(thread *self, message_arguments sent, message_arguments wanted,
                       MPI_Request handle);

/* After a receive that failed. If it was truncated, a message still took its turn, and so did the
 * one that the same call sent to `destination`. */
COLD void account_failed_receive(thread *self, int error, message_arguments wanted, int destination,
                                 int sent_tag);

/* A persistent request of a point-to-point role, and each start of it, under the tables' lock. */
void account_prepare(thread *self, request_role role, message_arguments given, MPI_Request handle);
void start_prepared(thread *self, request *entry);

/* A request that counts nothing. */
void account_request(thread *self, MPI_Request handle);

/* A probe that found a message. For a matched probe, that message is `handle` from now on. */
void account_probe(thread *self, MPI_Comm comm, const any_status *status, bool blocking);
void account_matched_probe(thread *self, MPI_Comm comm, const any_status *status,
                           MPI_Message handle);

#endif
