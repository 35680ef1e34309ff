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

COLD const route *route_find(thread *self, route *slot, MPI_Comm comm, int rank);

/* `rank` is a real one. The route is good until the thread asks for another. */
INLINE const route *route_to(thread *self, MPI_Comm comm, int rank) {
  const size_t slots = sizeof self->routes / sizeof self->routes[0];
  route *slot = &self->routes[(handle_hash(HANDLE_KEY(comm)) * 8 + (uint32_t)rank) % slots];
  if (likely(slot->handle == HANDLE_KEY(comm)) && likely(slot->rank == rank)) return slot;
  return route_find(self, slot, comm, rank);
}

INLINE envelope envelope_by(const route *way, int tag, uint64_t bytes) {
  return (envelope){way->communicator, way->world_rank, tag, bytes};
}

INLINE void count_sent(site_record *counts, peer_record *peer, uint64_t bytes) {
  counts->bytes_sent += bytes;
  peer->messages_sent++;
  peer->bytes_sent += bytes;
}

INLINE void count_received(site_record *counts, peer_record *peer, uint64_t bytes) {
  counts->bytes_received += bytes;
  peer->messages_received++;
  peer->bytes_received += bytes;
}

void skip_message(thread *self, direction way, envelope message);

INLINE void trace_blocking(thread *self, direction way, envelope message) {
  if (likely(self->tracing)) {
    self->trace.cursor = trace_envelope(self, way == SENT ? TRACE_SEND : TRACE_RECEIVE, message);
  } else {
    skip_message(self, way, message);
  }
}

INLINE void account_send(thread *self, message_arguments given) {
  if (given.peer == MPI_PROC_NULL) return;
  uint64_t bytes = datatype_bytes(given.count, given.type), ticks = self->ticks;
  const route *way = route_to(self, given.comm, given.peer);
  if (likely(self->recording)) {
    const site *where = self->site;
    peer_record *peer = way->peer;
    tally_size(self, where, bytes, ticks);
    count_sent(where->record, peer, bytes);
    peer->ticks += ticks;
  }
  if (self->counting) trace_blocking(self, SENT, envelope_by(way, given.tag, bytes));
}

INLINE void account_receive(thread *self, int source, MPI_Comm comm, const any_status *status) {
  if (source == MPI_PROC_NULL) return;
  uint64_t bytes = status_bytes(status), waited = call_waited(self);
  const route *way = route_to(self, comm, status->MPI_SOURCE);
  if (likely(self->recording)) {
    const site *where = self->site;
    peer_record *peer = way->peer;
    tally_size(self, where, bytes, self->ticks);
    count_received(where->record, peer, bytes);
    peer->ticks += waited;
  }
  if (self->counting) trace_blocking(self, RECEIVED, envelope_by(way, status->MPI_TAG, bytes));
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status);

/* After a receive that failed. If it was truncated, a message still took its turn, and so did the
 * one that the same call sent to `destination`. */
COLD void account_failed_receive(thread *self, int error, message_arguments wanted, int destination,
                                 int sent_tag);

/* These two start an entry, which is null if there was no room. Hold the tables' lock. */
void start_send(thread *self, request *entry, envelope message);
void start_receive(thread *self, request *entry, envelope wanted);

/* Whether a request can be started the short way: no lock, no allocation, and all is recorded. */
INLINE bool request_is_simple(const thread *self) {
  return likely(self->unshared) && likely(spare_requests);
}

/* What request_add and request_activate do, less what an owned entry never needs. */
INLINE void start_simply(thread *self, request_role role, peer_record *peer, envelope message,
                         MPI_Request handle) {
  request *entry = spare_requests, *next_spare = entry->next;
  request **bucket = request_bucket(HANDLE_KEY(handle)), *first = *bucket;
  request_record *record = &entry->record;
  site *where = self->site;
  uint32_t thread = where->thread, site_id = where->id;
  uint64_t ticks = self->ticks;
  spare_requests = next_spare;
  entry->handle = HANDLE_KEY(handle);
  entry->next = first;
  entry->site = where;
  entry->owner = self;
  entry->peer = peer;
  entry->role = (uint8_t)role;
  entry->traced.thread = NO_ID;
  if (role == ROLE_SEND) entry->bytes_sent = message.bytes;
  if (role == ROLE_RECEIVE) entry->ticks = ticks;
  *bucket = entry;
  record->communicator = message.communicator;
  record->peer = message.peer;
  record->tag = message.tag;
  record->thread = thread;
  record->site = site_id;
  PUBLISH(record->kind, role);
  if (!self->tracing) return;
  self->trace.cursor = trace_envelope(self, role == ROLE_SEND ? TRACE_ISEND : TRACE_POST, message);
  entry->traced = trace_new_request(self);
}

void account_isend_slowly(thread *self, envelope message, MPI_Request handle);
void account_irecv_slowly(thread *self, int source, int tag, MPI_Comm comm, MPI_Request handle);

INLINE void account_isend(thread *self, message_arguments given, MPI_Request handle) {
  if (given.peer == MPI_PROC_NULL) return;
  uint64_t bytes = datatype_bytes(given.count, given.type);
  const route *way = route_to(self, given.comm, given.peer);
  envelope message = envelope_by(way, given.tag, bytes);
  if (unlikely(!request_is_simple(self))) return account_isend_slowly(self, message, handle);
  const site *where = self->site;
  peer_record *peer = way->peer;
  size_record *size = size_tally(self, where, bytes);
  site_record *counts = where->record;
  uint64_t ticks = self->ticks;
  start_simply(self, ROLE_SEND, peer, message, handle);
  count_sent(counts, peer, bytes);
  count_size(size, ticks);
}

/* A post keeps the bytes of the last detail, so that the trace need not say that they changed. */
INLINE void account_irecv(thread *self, int source, int tag, MPI_Comm comm, MPI_Request handle) {
  if (unlikely(source < 0) || !request_is_simple(self))
    return account_irecv_slowly(self, source, tag, comm, handle);
  const route *way = route_to(self, comm, source);
  start_simply(self, ROLE_RECEIVE, way->peer,
               envelope_by(way, tag == MPI_ANY_TAG ? TAG_ANY : tag, self->trace.last.bytes),
               handle);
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
