#include "core/plugins/descriptions.h"

#include "core/mpi/account/completion.h"

_Static_assert((int)MPITAP_NO_PEER == RANK_NONE && (int)MPITAP_ANY_PEER == RANK_ANY &&
                   (int)MPITAP_UNKNOWN_PEER == RANK_UNKNOWN && (int)MPITAP_ANY_TAG == TAG_ANY,
               "plugins get the recorder's stand-ins");

int describe_peer_slowly(MPI_Comm comm, int rank) {
  const communicator *known = communicator_if_any(comm);
  return group_world_rank(known ? known->peers : &unknown_group, rank);
}

void describe_sendrecv(mpitap_call *call, thread *self, message_arguments sent,
                       message_arguments wanted) {
  call->kind = MPITAP_SENDRECV;
  describe_sent(call, self, sent);
  describe_wanted(call, self, wanted, false);
}

void describe_matched(mpitap_call *call, thread *self) {
  const request *matched = completion_entry(self);
  envelope message = {NO_ID, MPITAP_NO_PEER, MPITAP_NO_TAG, 0};
  if (matched) message = request_envelope(matched);
  call->kind = MPITAP_RECEIVE;
  describe_source(call, message.peer, message.tag, message.bytes, true);
}

void describe_one_sided(mpitap_call *call, uint64_t handle, int peer, uint64_t sent,
                        uint64_t received) {
  if (peer == MPI_PROC_NULL) return describe_volume(call, MPITAP_NO_PEER, 0, 0);
  const communicator *window = communicator_find(handle);
  describe_volume(call, group_world_rank(window ? window->peers : &unknown_group, peer), sent,
                  received);
}

void describe_status(mpitap_call *call, const any_status *status) {
  if (call->kind == MPITAP_FILE) {
    call->bytes = call->bytes_received = status_bytes(status);
  } else if (call->source != MPITAP_NO_PEER) {
    int source = call->source;
    if (source == MPITAP_ANY_PEER) source = describe_peer_slowly(call->comm, status->MPI_SOURCE);
    describe_source(call, source, status->MPI_TAG, status_bytes(status),
                    call->kind != MPITAP_SENDRECV);
  }
}
