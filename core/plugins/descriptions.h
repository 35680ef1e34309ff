/* Tells plugins what a call's arguments say. Each of these writes every member that can differ
 * between two calls of its kind, since the rest of a description is kept from call to call.
 *
 * Before the call, MPI has not yet vouched for any handle. */
#ifndef MPITAP_CORE_PLUGINS_DESCRIPTIONS_H
#define MPITAP_CORE_PLUGINS_DESCRIPTIONS_H

#include "core/mpi/account/collectives.h"
#include "core/mpi/account/messages.h"
#include "core/plugins/hooks.h"

int describe_peer_slowly(MPI_Comm comm, int rank);

INLINE int describe_peer(thread *self, MPI_Comm comm, int rank) {
  const route *way = route_slot(self, comm, rank);
  return route_leads_to(way, comm, rank) ? way->world_rank : describe_peer_slowly(comm, rank);
}

INLINE void describe_sent(mpitap_call *call, thread *self, message_arguments given) {
  bool real = given.peer != MPI_PROC_NULL;
  call->comm = given.comm;
  call->tag = given.tag;
  call->peer = real ? describe_peer(self, given.comm, given.peer) : MPITAP_NO_PEER;
  call->bytes = call->bytes_sent = real ? datatype_bytes(given.count, given.type) : 0;
}

INLINE void describe_source(mpitap_call *call, int source, int tag, uint64_t bytes, bool leads) {
  call->source = source;
  call->source_tag = tag;
  call->bytes_received = bytes;
  if (!leads) return;
  call->peer = source;
  call->tag = tag;
  call->bytes = bytes;
}

INLINE void describe_wanted(mpitap_call *call, thread *self, message_arguments given, bool leads) {
  int tag = wanted_tag(given.tag);
  call->comm = given.comm;
  if (given.peer == MPI_PROC_NULL) return describe_source(call, MPITAP_NO_PEER, tag, 0, leads);
  int source =
      given.peer == MPI_ANY_SOURCE ? MPITAP_ANY_PEER : describe_peer(self, given.comm, given.peer);
  describe_source(call, source, tag, datatype_bytes(given.count, given.type), leads);
}

STEP void describe_send(mpitap_call *call, thread *self, message_arguments given) {
  call->kind = MPITAP_SEND;
  describe_sent(call, self, given);
}

STEP void describe_receive(mpitap_call *call, thread *self, message_arguments given) {
  call->kind = MPITAP_RECEIVE;
  describe_wanted(call, self, given, true);
}

STEP void describe_probe(mpitap_call *call, thread *self, MPI_Comm comm, int source, int tag) {
  call->kind = MPITAP_PROBE;
  describe_wanted(call, self, MESSAGE(0, MPI_BYTE, source, tag, comm), true);
}

INLINE void describe_volume(mpitap_call *call, int peer, uint64_t sent, uint64_t received) {
  call->peer = peer;
  call->bytes_sent = sent;
  call->bytes_received = received;
  call->bytes = sent > received ? sent : received;
}

STEP void describe_collective(mpitap_call *call, const collective_arguments *given, MPI_Op op) {
  communicator *known = communicator_if_any(given->comm);
  call->comm = given->comm;
  call->op = op;
  if (unlikely(!known)) return describe_volume(call, MPITAP_NO_PEER, 0, 0);
  volume bytes = volume_of(*given, known);
  describe_volume(call, collective_envelope(given, known, bytes).peer, bytes.sent, bytes.received);
}

void describe_sendrecv(mpitap_call *call, thread *self, message_arguments sent,
                       message_arguments wanted);
void describe_matched(mpitap_call *call, thread *self); /* after completion_begin_message */
void describe_one_sided(mpitap_call *call, uint64_t handle, int peer, uint64_t sent,
                        uint64_t received);

/* After a call whose status says what it found, received or read. */
void describe_status(mpitap_call *call, const any_status *status);

#endif
