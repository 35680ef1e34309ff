/* Piggybacking for the calls that send, receive and probe. */
#include "core/plugins/piggyback/transport.h"

int piggyback_send(piggyback_call *call) { return piggyback_send_inline(call); }
int piggyback_receive(piggyback_call *call) { return piggyback_receive_inline(call); }

int piggyback_sendrecv(piggyback_call *call) {
  wire_message in, out;
  if (!has(call, AT_RECEIVE_BUFFER))
    return transport(call, prepare(call, &in, true, true, AT_BUFFER), NULL);
  wire_message *outgoing = prepare(call, &out, true, false, AT_BUFFER);
  return transport(call, prepare(call, &in, false, true, AT_RECEIVE_BUFFER), outgoing);
}

/* A matched message has an empty wire message, which remembers its communicator. */
static void remember_match(const piggyback_call *call, MPI_Comm comm, const group *peers,
                           const any_status *status) {
  wire_message *made = piggyback_allocate(sizeof *made);
  made->comm = comm;
  made->peers = peers;
  made->from = (address){status->MPI_SOURCE, status->MPI_TAG};
  made->handle = MESSAGE_KEY(HANDLE_IN(call, AT_MESSAGE, Message, MPI_Message, 0));
  TABLES_LOCKED;
  wire_put(made);
}

int piggyback_probe(piggyback_call *call) {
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

static wire_message *take_match(const piggyback_call *call) {
  if (!pointer_at(call, AT_MESSAGE)) return NULL;
  uint64_t key = MESSAGE_KEY(HANDLE_IN(call, AT_MESSAGE, Message, MPI_Message, 0));
  TABLES_LOCKED;
  return wire_take(key);
}

int piggyback_matched(piggyback_call *call) {
  wire_message local, *match = take_match(call);
  if (!match) return forward(call);
  wire_message *made = has(call, AT_REQUEST) ? match : &local;
  made->flags = WIRE_RECEIVES;
  made->comm = match->comm;
  made->peers = match->peers;
  made->from = match->from;
  if (!substitute(made, call, AT_BUFFER)) {
    {
      TABLES_LOCKED;
      wire_put(match); /* MPI refuses the call, and keeps the message */
    }
    return forward(call);
  }
  if (made != match) free(match);
  return transport(call, made, NULL);
}
