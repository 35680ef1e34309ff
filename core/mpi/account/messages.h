/* Accounts for point-to-point calls. Each runs after its call has succeeded, between call_stop and
 * call_close: the message is on its way by then, and MPI has vouched for the handles.
 *
 * One whose name ends in _quickly is for a quick body. It looks only in caches, and gives false,
 * with nothing done, if the general one is needed; that one fills them. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_MESSAGES_H
#define MPITAP_CORE_MPI_ACCOUNT_MESSAGES_H

#include "core/mpi/account/channels.h"
#include "core/mpi/tables/communicators.h"
#include "core/mpi/tables/datatypes.h"
#include "core/profile/tallies.h"

/* One direction of a call, as the program gave it. */
typedef struct message_arguments {
  int64_t count;
  MPI_Datatype type;
  int peer, tag;
  MPI_Comm comm;
} message_arguments;

#define MESSAGE(count, type, peer, tag, comm) ((message_arguments){count, type, peer, tag, comm})

COLD const route *route_find(thread *self, route *slot, MPI_Comm comm, int rank);

INLINE route *route_slot(thread *self, MPI_Comm comm, int rank) {
  const size_t slots = sizeof self->routes / sizeof self->routes[0];
  return &self->routes[(handle_hash(HANDLE_KEY(comm)) + (uint32_t)rank) % slots];
}

INLINE bool route_leads_to(const route *slot, MPI_Comm comm, int rank) {
  return likely(slot->handle == HANDLE_KEY(comm)) && likely(slot->rank == rank);
}

/* `rank` is a real one. The route is good until the thread asks for another. */
INLINE const route *route_to(thread *self, MPI_Comm comm, int rank) {
  route *slot = route_slot(self, comm, rank);
  return route_leads_to(slot, comm, rank) ? slot : route_find(self, slot, comm, rank);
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

INLINE void trace_blocking(thread *self, direction way, envelope message) {
  self->trace.cursor =
      trace_envelope(&self->trace, way == SENT ? TRACE_SEND : TRACE_RECEIVE, message);
}

/* What a message is counted in. */
typedef struct tallies {
  const route *way;
  size_record *size;
  uint64_t bytes;
} tallies;

INLINE bool tallies_cached(thread *self, MPI_Comm comm, int rank, uint64_t bytes, tallies *found) {
  *found = (tallies){route_slot(self, comm, rank), size_tally_cached(self->site, bytes), bytes};
  return route_leads_to(found->way, comm, rank) && likely(found->size);
}

INLINE bool sent_tallies_cached(thread *self, message_arguments given, tallies *found) {
  uint64_t size;
  return datatype_size_cached(given.type, &size) &&
         tallies_cached(self, given.comm, given.peer, (uint64_t)given.count * size, found);
}

/* `waited` is the time to put down to the peer. */
INLINE void count_message(thread *self, direction way, tallies in, uint64_t waited) {
  peer_record *peer = in.way->peer;
  site_record *counts = self->site->record;
  count_size(in.size, self->ticks);
  if (way == SENT) count_sent(counts, peer, in.bytes);
  if (way == RECEIVED) count_received(counts, peer, in.bytes);
  peer->ticks += waited;
}

void account_send(thread *self, message_arguments given);
void account_receive(thread *self, int source, MPI_Comm comm, const any_status *status);

INLINE bool account_send_quickly(thread *self, message_arguments given) {
  tallies found;
  if (given.peer == MPI_PROC_NULL) return true;
  if (!sent_tallies_cached(self, given, &found)) return false;
  count_message(self, SENT, found, self->ticks);
  if (unlikely(self->tracing))
    trace_blocking(self, SENT, envelope_by(found.way, given.tag, found.bytes));
  return true;
}

INLINE bool account_receive_quickly(thread *self, int source, MPI_Comm comm,
                                    const any_status *status) {
  tallies found;
  if (source == MPI_PROC_NULL) return true;
  if (!tallies_cached(self, comm, status->MPI_SOURCE, status_bytes(status), &found)) return false;
  count_message(self, RECEIVED, found, call_waited(self));
  if (unlikely(self->tracing))
    trace_blocking(self, RECEIVED, envelope_by(found.way, status->MPI_TAG, found.bytes));
  return true;
}

void account_sendrecv(thread *self, message_arguments sent, int source, const any_status *status);

/* After a receive that failed. If it was truncated, a message still took its turn, and so did the
 * one that the same call sent to `destination`. */
COLD void account_failed_receive(thread *self, int error, message_arguments wanted, int destination,
                                 int sent_tag);

/* These two start an entry, which is null if there was no room. Hold the tables' lock. */
void start_send(thread *self, request *entry, envelope message);
void start_receive(thread *self, request *entry, envelope wanted);

/* Whether a request can be started without a lock or an allocation. */
INLINE bool request_is_simple(void) { return likely(!many_threads) && likely(spare_requests); }

INLINE void start_owned(thread *self, request_role role, const route *way, envelope message,
                        MPI_Request handle) {
  request *entry = request_fill(spare_requests, HANDLE_KEY(handle), role, message);
  entry->owner = self;
  entry->peer = way->peer;
  request_activate(self, entry, role);
  if (likely(!self->tracing)) return;
  self->trace.cursor =
      trace_envelope(&self->trace, role == ROLE_SEND ? TRACE_ISEND : TRACE_POST, message);
  entry->traced = trace_new_request(&self->trace);
}

/* A send that completed at once needs no entry. In the trace, it ends in the call that starts it.
 */
INLINE void trace_finished_send(thread *self, envelope message) {
  self->trace.cursor = trace_envelope(&self->trace, TRACE_ISEND, message);
  trace_done(&self->trace, trace_new_request(&self->trace), OUTCOME_COMPLETED);
}

void account_isend(thread *self, message_arguments given, MPI_Request handle);
void account_irecv(thread *self, int source, int tag, MPI_Comm comm, MPI_Request handle);

INLINE bool account_isend_quickly(thread *self, message_arguments given, MPI_Request handle) {
  tallies found;
  if (given.peer == MPI_PROC_NULL) return true;
  bool finished = request_is_finished_send(handle);
  if (!sent_tallies_cached(self, given, &found) || !(finished || request_is_simple())) return false;
  count_message(self, SENT, found, 0);
  envelope message = envelope_by(found.way, given.tag, found.bytes);
  if (!finished) start_owned(self, ROLE_SEND, found.way, message, handle);
  if (finished && unlikely(self->tracing)) trace_finished_send(self, message);
  return true;
}

/* A post keeps the bytes of the last detail, so that the trace need not say that they changed. */
INLINE bool account_irecv_quickly(thread *self, int source, int tag, MPI_Comm comm,
                                  MPI_Request handle) {
  const route *way = route_slot(self, comm, source);
  if (!route_leads_to(way, comm, source) || !request_is_simple()) return source == MPI_PROC_NULL;
  start_owned(self, ROLE_RECEIVE, way,
              envelope_by(way, tag == MPI_ANY_TAG ? TAG_ANY : tag, self->trace.last.bytes), handle);
  return true;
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
