/* Takes one call's wire messages through MPI. It is inline, for the piggyback routines whose speed
 * matters. */
#ifndef MPITAP_CORE_PLUGINS_PIGGYBACK_TRANSPORT_H
#define MPITAP_CORE_PLUGINS_PIGGYBACK_TRANSPORT_H

#include <stdlib.h>

#include "core/mpi/tables/communicators.h"
#include "core/mpi/tables/table_lock.h"
#include "core/plugins/piggyback/arguments.h"

/* Null if messages on it carry nothing. Processes of another launch took no part in the agreement,
 * and all members can tell alike whether there are any. */
INLINE const group *peers_of(MPI_Comm comm) {
  const communicator *known = communicator_find(HANDLE_KEY(comm));
  communicator unseen;
  if (unlikely(!known)) {
    if (comm == MPI_COMM_NULL || !HANDLE_KEY(comm)) return NULL;
    unseen = communicator_shape(comm);
    known = &unseen;
  }
  return known->peers->has_strangers || known->members->has_strangers ? NULL : known->peers;
}

/* Sets what the wire message is for. False if that leaves it nothing to carry. */
INLINE bool address_message(wire_message *made, const piggyback_call *call, bool sends,
                            bool receives) {
  made->flags = 0;
  if (sends) {
    made->to = (address){int_at(call, AT_PEER), int_at(call, AT_TAG)};
    if (made->to.rank != MPI_PROC_NULL) made->flags |= WIRE_SENDS;
  }
  if (receives) {
    made->from = has(call, AT_SOURCE)
                     ? (address){int_at(call, AT_SOURCE), int_at(call, AT_RECEIVE_TAG)}
                     : (address){int_at(call, AT_PEER), int_at(call, AT_TAG)};
    if (made->from.rank != MPI_PROC_NULL) made->flags |= WIRE_RECEIVES;
  }
  if (!made->flags) return false;
  made->comm = HANDLE_AT(call, AT_COMM, Comm, MPI_Comm);
  made->peers = peers_of(made->comm);
  return made->peers != NULL;
}

/* Puts the wire message in place of the buffer, the count and the type that start at role `first`.
 */
INLINE bool substitute(wire_message *made, piggyback_call *call, argument_role first) {
  void *buffer = pointer_at(call, first);
  if (call->fortran && call->how->conventions->is_bottom(buffer)) buffer = MPI_BOTTOM;
  if (has(call, AT_REQUEST)) {
    if (call->how->flags & ROUTINE_PERSISTENT) made->flags |= WIRE_PERSISTENT;
    if (call->fortran && !FORTRAN_REPORTS_FAILURES) made->flags |= WIRE_PREFILLED;
    if (has(call, AT_SOURCE) && !ISENDRECV_FILLS_STATUS)
      made->flags |= WIRE_EMPTY_STATUS | WIRE_PREFILLED;
  }
  if (!wire_wrap(made, buffer, count_at(call, first + 1),
                 HANDLE_AT(call, first + 2, Type, MPI_Datatype)))
    return false;
  *place_of(call, first) = (word)made->wire;
  replace_count(call, first + 1, made->count);
  replace_type(call, first + 2, made->type);
  if (!(made->flags & WIRE_PERSISTENT)) wire_start(made, call->function);
  return true;
}

/* One half of a call. Its wire message is `local`, or null, unless the call makes a request. */
INLINE wire_message *prepare(piggyback_call *call, wire_message *local, bool sends, bool receives,
                             argument_role first) {
  wire_message *made = has(call, AT_REQUEST) ? piggyback_allocate(sizeof *made) : local;
  if (address_message(made, call, sends, receives) && substitute(made, call, first)) return made;
  if (made != local) free(made);
  return NULL;
}

/* The wire messages of a call that is in MPI, whose error handler may throw. Either may be null. */
typedef struct open_transfer {
  const piggyback_call *call;
  wire_message *first, *second;
  bool returned;
} open_transfer;

INLINE void release_messages(const open_transfer *open) {
  void (*release)(wire_message *) = has(open->call, AT_REQUEST) ? wire_destroy : wire_unwrap;
  if (unlikely(!open->returned) && open->first)
    wire_deliver(open->first, open->call->function, NULL, MPI_ERR_TRUNCATE);
  if (open->first) release(open->first);
  if (open->second) release(open->second);
}

/* Only `first` may receive. */
INLINE int transport(piggyback_call *call, wire_message *first, wire_message *second) {
  __attribute__((cleanup(release_messages))) open_transfer open = {call, first, second, false};
  any_status *status = has(call, AT_STATUS) ? status_of(call) : NULL;
  int error = forward(call);
  open.returned = true;
  if (!has(call, AT_REQUEST)) {
    if (first && status) wire_deliver(first, call->function, status, error);
  } else if (error == MPI_SUCCESS && (first || second)) {
    wire_message *kept = first ? first : second;
    kept->outgoing = first ? second : NULL;
    kept->handle = HANDLE_KEY(HANDLE_IN(call, AT_REQUEST, Request, MPI_Request, 0));
    open.first = open.second = NULL;
    TABLES_LOCKED;
    wire_put(kept);
  }
  return error;
}

INLINE int piggyback_send_inline(piggyback_call *call) {
  wire_message local;
  return transport(call, NULL, prepare(call, &local, true, false, AT_BUFFER));
}

INLINE int piggyback_receive_inline(piggyback_call *call) {
  wire_message local;
  return transport(call, prepare(call, &local, false, true, AT_BUFFER), NULL);
}

#endif
