/* Takes one call's parcels through MPI. It is inline, for the carriers whose speed matters. */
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

/* Sets what the parcel is for. False if that leaves it nothing to carry. */
INLINE bool address_parcel(parcel *made, const carried_call *call, bool sends, bool receives) {
  made->flags = 0;
  if (sends) {
    made->to = (address){int_at(call, AT_PEER), int_at(call, AT_TAG)};
    if (made->to.rank != MPI_PROC_NULL) made->flags |= PARCEL_SENDS;
  }
  if (receives) {
    made->from = has(call, AT_SOURCE)
                     ? (address){int_at(call, AT_SOURCE), int_at(call, AT_RECEIVE_TAG)}
                     : (address){int_at(call, AT_PEER), int_at(call, AT_TAG)};
    if (made->from.rank != MPI_PROC_NULL) made->flags |= PARCEL_RECEIVES;
  }
  if (!made->flags) return false;
  made->comm = HANDLE_AT(call, AT_COMM, Comm, MPI_Comm);
  made->peers = peers_of(made->comm);
  return made->peers != NULL;
}

/* Puts the parcel in place of the buffer, the count and the type that start at role `first`. */
INLINE bool substitute(parcel *made, carried_call *call, argument_role first) {
  void *buffer = pointer_at(call, first);
  if (call->fortran && call->how->dialect->is_bottom(buffer)) buffer = MPI_BOTTOM;
  if (has(call, AT_REQUEST)) {
    if (call->how->flags & CARRIER_PERSISTENT) made->flags |= PARCEL_PERSISTENT;
    if (call->fortran && !FORTRAN_REPORTS_FAILURES) made->flags |= PARCEL_PREFILLED;
    if (has(call, AT_SOURCE) && !ISENDRECV_FILLS_STATUS)
      made->flags |= PARCEL_BLIND | PARCEL_PREFILLED;
  }
  if (!parcel_wrap(made, buffer, count_at(call, first + 1),
                   HANDLE_AT(call, first + 2, Type, MPI_Datatype)))
    return false;
  *place_of(call, first) = (word)made->wire;
  replace_count(call, first + 1, made->count);
  replace_type(call, first + 2, made->type);
  if (!(made->flags & PARCEL_PERSISTENT)) parcel_start(made, call->function);
  return true;
}

/* One half of a call. Its parcel is `local`, or null, unless the call makes a request. */
INLINE parcel *prepare(carried_call *call, parcel *local, bool sends, bool receives,
                       argument_role first) {
  parcel *made = has(call, AT_REQUEST) ? piggyback_allocate(sizeof *made) : local;
  if (address_parcel(made, call, sends, receives) && substitute(made, call, first)) return made;
  if (made != local) free(made);
  return NULL;
}

/* The parcels of a call that is in MPI, whose error handler may throw. Either may be null. */
typedef struct in_flight {
  const carried_call *call;
  parcel *first, *second;
  bool returned;
} in_flight;

INLINE void land(const in_flight *flight) {
  void (*release)(parcel *) = has(flight->call, AT_REQUEST) ? parcel_destroy : parcel_unwrap;
  if (unlikely(!flight->returned) && flight->first)
    parcel_deliver(flight->first, flight->call->function, NULL, MPI_ERR_TRUNCATE);
  if (flight->first) release(flight->first);
  if (flight->second) release(flight->second);
}

/* Only `first` may receive. */
INLINE int transport(carried_call *call, parcel *first, parcel *second) {
  __attribute__((cleanup(land))) in_flight flight = {call, first, second, false};
  any_status *status = has(call, AT_STATUS) ? status_of(call) : NULL;
  int error = forward(call);
  flight.returned = true;
  if (!has(call, AT_REQUEST)) {
    if (first && status) parcel_deliver(first, call->function, status, error);
  } else if (error == MPI_SUCCESS && (first || second)) {
    parcel *kept = first ? first : second;
    kept->outgoing = first ? second : NULL;
    kept->handle = HANDLE_KEY(HANDLE_IN(call, AT_REQUEST, Request, MPI_Request, 0));
    flight.first = flight.second = NULL;
    TABLES_LOCKED;
    parcel_put(kept);
  }
  return error;
}

INLINE int carry_send_inline(carried_call *call) {
  parcel local;
  return transport(call, NULL, prepare(call, &local, true, false, AT_BUFFER));
}

INLINE int carry_receive_inline(carried_call *call) {
  parcel local;
  return transport(call, prepare(call, &local, false, true, AT_BUFFER), NULL);
}

#endif
