/* The carriers of the calls that send, receive and probe. */
#include "core/plugins/piggyback/transport.h"

int carry_send(carried_call *call) { return carry_send_inline(call); }
int carry_receive(carried_call *call) { return carry_receive_inline(call); }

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
