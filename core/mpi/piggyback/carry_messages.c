/* The carriers of the calls that send, receive and probe. */
#include <stdlib.h>

#include "core/mpi/piggyback/arguments.h"
#include "core/mpi/plugins/hooks.h"

/* Null if messages on it carry nothing. Processes of another launch took no part in the agreement,
 * and all members can tell alike whether there are any. */
INLINE const group *peers_of(MPI_Comm comm) {
  const communicator *known = communicator_if_any(comm);
  if (!known || known->peers->has_strangers || known->members->has_strangers) return NULL;
  return known->peers;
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

int carry_send(carried_call *call) {
  parcel local;
  return transport(call, NULL, prepare(call, &local, true, false, AT_BUFFER));
}

int carry_receive(carried_call *call) {
  parcel local;
  return transport(call, prepare(call, &local, false, true, AT_BUFFER), NULL);
}

int carry_sendrecv(carried_call *call) {
  parcel in, out;
  if (!has(call, AT_RECEIVE_BUFFER))
    return transport(call, prepare(call, &in, true, true, AT_BUFFER), NULL);
  parcel *outgoing = prepare(call, &out, true, false, AT_BUFFER);
  return transport(call, prepare(call, &in, false, true, AT_RECEIVE_BUFFER), outgoing);
}

/* A matched message has an empty parcel, which remembers its communicator. */
static void remember_match(const carried_call *call, MPI_Comm comm, const group *peers,
                           const any_status *status) {
  parcel *made = piggyback_allocate(sizeof *made);
  made->comm = comm;
  made->peers = peers;
  made->from = (address){status->MPI_SOURCE, status->MPI_TAG};
  made->handle = MESSAGE_KEY(HANDLE_IN(call, AT_MESSAGE, Message, MPI_Message, 0));
  TABLES_LOCKED;
  parcel_put(made);
}

int carry_probe(carried_call *call) {
  any_status *status = status_of(call);
  int error = forward(call);
  if (error != MPI_SUCCESS || (has(call, AT_FLAG) && !*(int *)pointer_at(call, AT_FLAG)) ||
      int_at(call, AT_PEER) == MPI_PROC_NULL)
    return error;
  MPI_Comm comm = HANDLE_AT(call, AT_COMM, Comm, MPI_Comm);
  const group *peers = peers_of(comm);
  if (peers) status_correct(status);
  if (peers && has(call, AT_MESSAGE)) remember_match(call, comm, peers, status);
  return error;
}

static parcel *take_match(const carried_call *call) {
  if (!pointer_at(call, AT_MESSAGE)) return NULL;
  uint64_t key = MESSAGE_KEY(HANDLE_IN(call, AT_MESSAGE, Message, MPI_Message, 0));
  TABLES_LOCKED;
  return parcel_take(key);
}

int carry_matched(carried_call *call) {
  parcel local, *match = take_match(call);
  if (!match) return forward(call);
  parcel *made = has(call, AT_REQUEST) ? match : &local;
  made->flags = PARCEL_RECEIVES;
  made->comm = match->comm;
  made->peers = match->peers;
  made->from = match->from;
  if (!substitute(made, call, AT_BUFFER)) {
    {
      TABLES_LOCKED;
      parcel_put(match); /* MPI refuses the call, and keeps the message */
    }
    return forward(call);
  }
  if (made != match) free(match);
  return transport(call, made, NULL);
}
