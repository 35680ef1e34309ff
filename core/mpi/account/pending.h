/* What a request counts when it starts and when it ends. The caller holds the tables' lock. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_PENDING_H
#define MPITAP_CORE_MPI_ACCOUNT_PENDING_H

#include "core/mpi/account/channels.h"

/* MPI has given out `handle` again, so an entry that still has it ended unseen, through PMPI.
 * `may_share` says that the new request may be one of several that completed at once. */
void pending_evict(thread *self, uint64_t handle, bool may_share);

/* An inactive entry for a new request. Null if there is no room. */
INLINE request *pending_add(thread *self, uint64_t handle, request_role role, envelope message) {
  if (unlikely(*request_bucket(handle))) pending_evict(self, handle, role != ROLE_RECEIVE);
  return request_add(handle, role, message);
}

INLINE request *pending_add_persistent(thread *self, uint64_t handle, request_role role,
                                       envelope message) {
  pending_evict(self, handle, false);
  request *entry = request_add(handle, role, message);
  if (entry) entry->flags = IS_PERSISTENT;
  return entry;
}

/* Starts a send or a receive. `entry` is null if there was no room, and `peer` for any source. */
INLINE void pending_start(thread *self, request *entry, direction way, peer_record *peer,
                          envelope message) {
  if (likely(entry)) {
    entry->owner = peer ? self : NULL;
    entry->peer = peer;
    request_activate(self, entry, way == SENT ? ROLE_SEND : ROLE_RECEIVE);
  }
  if (!is_counting(self)) return;
  if (likely(entry) && likely(is_tracing(self))) {
    self->trace.cursor =
        trace_envelope(&self->trace, way == SENT ? TRACE_ISEND : TRACE_POST, message);
    entry->traced = trace_new_request(&self->trace);
  } else if (entry && way == RECEIVED) {
    channel_defer(entry);
  } else {
    channel_skip(self, way, message);
  }
}

INLINE void pending_trace(thread *self, const request *entry, request_outcome outcome) {
  if (is_counting(self) && entry->traced.thread != NO_ID)
    trace_done(&self->trace, entry->traced, outcome);
}

/* The bytes count if the call that started the receive did. */
INLINE void pending_receive(thread *self, const request *entry, const any_status *status) {
  uint64_t bytes = status_bytes(status);
  if (likely(entry->site->id != NO_ID))
    count_message(self, entry->site, RECEIVED, entry->peer, bytes, entry->ticks);
  if (!is_counting(self)) return;
  int32_t source = entry->record.peer == RANK_ANY ? entry->source : entry->record.peer;
  envelope message = {entry->record.communicator, source, status->MPI_TAG, bytes};
  if (unlikely(entry->traced.thread == NO_ID)) return channel_skip(self, RECEIVED, message);
  uint8_t *at = trace_envelope(&self->trace, TRACE_RECEIVED, message);
  self->trace.cursor = put_request(&self->trace, at, entry->traced);
}

/* For an entry that this thread does not own. If it is an ordinary send or receive after all, this
 * sets its site and its peer, and gives true. Otherwise it does all the counting. */
bool pending_claim(thread *self, request *entry, const any_status *status, uint64_t share);

/* Counts and retires an entry that was taken. `share` is its part of the time waited. */
INLINE void pending_finish(thread *self, request *entry, const any_status *status, uint64_t share) {
  bool owned = entry->owner == self && !(entry->role == ROLE_RECEIVE && status_cancelled(status));
  if (likely(owned) || pending_claim(self, entry, status, share)) {
    entry->peer->ticks += share;
    if (entry->role == ROLE_RECEIVE) {
      pending_receive(self, entry, status);
    } else {
      pending_trace(self, entry, OUTCOME_COMPLETED);
    }
  }
  request_retire(entry);
}

/* Retires one that failed. A receive still takes its turn among the messages of its channel. */
void pending_fail(thread *self, request *entry);

/* Retires for good one whose handle has gone, and warns if what it received stays unknown. */
void pending_lose(thread *self, request *entry);

INLINE bool pending_needs_status(const request *entry) {
  return request_is_active(entry) && (entry->role == ROLE_RECEIVE || entry->role == ROLE_READ);
}

#endif
