#include "core/mpi/account/pending.h"

static void abandon(thread *self, const request *entry) {
  pending_trace(self, entry, OUTCOME_ABANDONED);
  if (self->counting && entry->traced.thread == NO_ID && entry->role == ROLE_RECEIVE)
    channel_skip(self, RECEIVED, request_envelope(entry));
}

void pending_fail(thread *self, request *entry) {
  if (request_is_active(entry)) abandon(self, entry);
  request_retire(entry);
}

void pending_lose(thread *self, request *entry) {
  if (pending_needs_status(entry) && entry->site->id != NO_ID)
    process_note(entry->site->caller,
                 "a receive was freed while it was pending, or ended through PMPI, so its bytes "
                 "are unknown and not counted");
  entry->flags &= ~IS_PERSISTENT;
  pending_fail(self, entry);
}

void pending_evict(thread *self, uint64_t handle, bool may_share) {
  const request *old = *request_link(handle);
  if (!old || request_is_finished_send((MPI_Request)(uintptr_t)handle)) return;
  if (may_share && old->role != ROLE_RECEIVE && !(old->flags & IS_PERSISTENT)) return;
  pending_lose(self, request_take(handle));
  channels_end_call(self);
}

/* One thread may cancel a receive that another is waiting on, and has taken out of the table. */
static bool was_cancelled(const request *entry, const any_status *status) {
  bool possible = entry->flags & CANCEL_WAS_ASKED ||
                  (entry->role == ROLE_RECEIVE && !(entry->flags & HAS_EMPTY_STATUS));
  return possible && status_cancelled(status);
}

static void take_back_send(thread *self, const request *entry) {
  site_record *counts = entry->site->record;
  if (entry->site->id == NO_ID || counts->bytes_sent < entry->bytes_sent) return;
  peer_record *peer = peer_tally(&self->tallies, entry->record.peer);
  counts->bytes_sent -= entry->bytes_sent;
  peer->bytes_sent -= peer->messages_sent ? entry->bytes_sent : 0;
  peer->messages_sent -= peer->messages_sent != 0;
}

static void finish_without_status(thread *self, const request *entry, uint64_t share) {
  process_note(
      NULL,
      "this MPI does not say what MPI_Isendrecv received, so its bytes are those of the buffer");
  int32_t source = entry->record.peer == RANK_ANY ? RANK_UNKNOWN : entry->record.peer;
  peer_record *peer = peer_tally(&self->tallies, source);
  peer->ticks += share;
  if (entry->site->id != NO_ID)
    count_message(self, entry->site, RECEIVED, peer, entry->bytes_received, entry->ticks);
  abandon(self, entry);
}

bool pending_claim(thread *self, request *entry, const any_status *status, uint64_t share) {
  if (!request_is_active(entry) || entry->role == ROLE_OTHER) return false;
  if (entry->site->thread != thread_number(self))
    entry->site = site_adopt(&self->sites, entry->site);
  if (was_cancelled(entry, status)) {
    if (entry->role == ROLE_SEND) take_back_send(self, entry);
    pending_trace(self, entry, OUTCOME_CANCELLED);
  } else if (entry->flags & HAS_EMPTY_STATUS) {
    finish_without_status(self, entry, share);
  } else if (entry->role == ROLE_READ) {
    count_transfer(self, entry->site, 0, status_bytes(status), entry->ticks);
  } else if (entry->role == ROLE_COLLECTIVE) {
    team_tally(&self->tallies, entry->group, entry->remote_group)->ticks += share;
    pending_trace(self, entry, OUTCOME_COMPLETED);
  } else {
    entry->source = entry->record.peer;
    if (entry->source == RANK_ANY)
      entry->source = group_world_rank(entry->peers, status->MPI_SOURCE);
    entry->peer = peer_tally(&self->tallies, entry->source);
    return true;
  }
  return false;
}
