#include "core/mpi/account/completion.h"

#include <stdlib.h>

#include "core/mpi/account/collectives.h"
#include "core/mpi/account/transfers.h"

/* Makes room for `count`, and tidies up after a call that never returned. False if there is none.
 */
static COLD bool completion_reserve(thread *self, int count) {
  KEEP_ERRNO;
  completion_end(self);
  if (count < 0) return false;
  if ((size_t)count <= self->scratch_capacity) return true;
  size_t capacity = (size_t)count + (size_t)count / 2 + 8;
  void *larger = store_allocate(capacity * (sizeof(watched) + sizeof(MPI_Status)));
  if (!larger) return false;
  free(self->scratch);
  self->scratch = larger;
  self->scratch_statuses = (watched *)larger + capacity;
  self->scratch_capacity = capacity;
  return true;
}

void completion_begin(thread *self, request_list list, bool waits) {
  if (unlikely(!list.handles)) list.count = 0;
  if (unlikely((size_t)list.count > self->scratch_capacity || self->scratch_used) &&
      !completion_reserve(self, list.count))
    list.count = 0;
  if (!many_threads) return completion_watch(self, list, waits);
  self->scratch_used = (size_t)list.count;
  /* Open MPI's conversion of a Fortran handle takes a lock of its own, but calls nothing back. */
  TABLES_LOCKED;
  completion_take(self, list, waits);
}

/* Details that were written while the trace is paused have no call to end them. */
INLINE void end_details(thread *self) {
  const trace_writer *trace = &self->trace;
  if (unlikely(self->counting && !self->tracing) && trace->cursor != trace->start + *trace->used)
    trace_instant(&self->trace, TRACE_QUIET, NO_ID, self->left_at);
}

INLINE void put_back(thread *self) {
  watched *slots = watched_of(self);
  /* Backwards, so that entries with one handle keep their order. */
  for (size_t index = self->scratch_used; index-- > 0;) {
    request *entry = slots[index].entry;
    if (!entry) continue;
    entry->record.waiter = 0;
    request_insert(entry);
  }
  self->scratch_used = 0;
  end_details(self);
}

void completion_put_back(thread *self) {
  TABLES_LOCKED;
  put_back(self);
}

INLINE request *active_entry(watched *slot) {
  if (slot->handle) *slot = (watched){0, request_take(slot->handle)};
  return slot->entry && request_is_active(slot->entry) ? slot->entry : NULL;
}

INLINE bool is_traced(const thread *self, const request *entry) {
  return unlikely(self->counting) && entry->traced.thread != NO_ID;
}

INLINE const site *starting_site(thread *self, const request *entry) {
  return likely(entry->site->thread == thread_number(self)) ? entry->site
                                                            : site_adopt(&self->sites, entry->site);
}

INLINE void retire(request *entry) {
  PUBLISH(entry->record.kind, REQUEST_NONE);
  entry->record.waiter = 0;
  if (unlikely(entry->flags & IS_PERSISTENT)) {
    entry->flags = IS_PERSISTENT;
    request_insert(entry);
  } else {
    entry->flags = 0;
    request_release(entry);
  }
}

/* The bytes count if the call that started the receive did. */
static void finish_receive(thread *self, const request *entry, const any_status *status,
                           uint64_t share) {
  const request_record *record = &entry->record;
  int32_t source =
      record->peer == RANK_ANY ? group_world_rank(entry->peers, status->MPI_SOURCE) : record->peer;
  envelope message = {record->communicator, source, status->MPI_TAG, status_bytes(status)};
  const site *where = starting_site(self, entry);
  peer_record *peer = peer_tally(&self->tallies, source);
  peer->ticks += share;
  if (where->id != NO_ID) {
    count_received(where->record, peer, message.bytes);
    tally_size(&self->tallies, where, message.bytes, entry->ticks);
  }
  if (is_traced(self, entry)) {
    self->trace.cursor = put_request(
        &self->trace, trace_envelope(&self->trace, TRACE_RECEIVED, message), entry->traced);
  } else if (unlikely(self->counting)) {
    channel_skip(self, RECEIVED, message);
  }
}

/* A request whose end is not seen. A receive still takes its turn. */
static void abandon(thread *self, const request *entry) {
  if (is_traced(self, entry)) {
    trace_done(&self->trace, entry->traced, OUTCOME_ABANDONED);
  } else if (self->counting && entry->role == ROLE_RECEIVE) {
    channel_skip(self, RECEIVED, request_envelope(entry));
  }
}

static void finish_cancelled(thread *self, const request *entry) {
  const site *where = starting_site(self, entry);
  if (entry->role == ROLE_SEND && where->record->bytes_sent >= entry->bytes_sent &&
      where->id != NO_ID) {
    peer_record *peer = peer_tally(&self->tallies, entry->record.peer);
    where->record->bytes_sent -= entry->bytes_sent;
    peer->bytes_sent -= peer->messages_sent ? entry->bytes_sent : 0;
    peer->messages_sent -= peer->messages_sent != 0;
  }
  if (is_traced(self, entry)) trace_done(&self->trace, entry->traced, OUTCOME_CANCELLED);
}

static void finish_blindly(thread *self, const request *entry, uint64_t share) {
  envelope assumed = request_envelope(entry);
  assumed.bytes = entry->bytes_received;
  if (assumed.peer == RANK_ANY) assumed.peer = RANK_UNKNOWN;
  process_note(
      NULL,
      "this MPI does not say what MPI_Isendrecv received, so its bytes are those of the buffer");
  const site *where = starting_site(self, entry);
  peer_record *peer = peer_tally(&self->tallies, assumed.peer);
  peer->ticks += share;
  if (where->id != NO_ID) count_received(where->record, peer, assumed.bytes);
  abandon(self, entry);
}

/* One thread may cancel a receive that another is waiting on, and has taken out of the table. */
INLINE bool was_cancelled(const request *entry, const any_status *status) {
  bool possible = entry->flags & CANCEL_WAS_ASKED ||
                  (entry->role == ROLE_RECEIVE && !(entry->flags & HAS_EMPTY_STATUS));
  return possible && status_cancelled(status);
}

static void finish(thread *self, watched *slot, const any_status *status, uint64_t share) {
  request *entry = slot->entry;
  if (!self->recording) share = 0;
  if (was_cancelled(entry, status)) {
    finish_cancelled(self, entry);
  } else if (entry->flags & HAS_EMPTY_STATUS) {
    finish_blindly(self, entry, share);
  } else if (entry->role == ROLE_RECEIVE) {
    finish_receive(self, entry, status, share);
  } else if (entry->role == ROLE_READ) {
    count_transfer(self, starting_site(self, entry), 0, status_bytes(status), entry->ticks);
  } else if (entry->role == ROLE_COLLECTIVE) {
    team_tally(&self->tallies, entry->group, entry->remote_group)->ticks += share;
    if (is_traced(self, entry)) trace_done(&self->trace, entry->traced, OUTCOME_COMPLETED);
  } else if (entry->role != ROLE_OTHER) {
    peer_tally(&self->tallies, entry->record.peer)->ticks += share;
    if (is_traced(self, entry)) trace_done(&self->trace, entry->traced, OUTCOME_COMPLETED);
  }
  slot->entry = NULL;
  retire(entry);
}

/* Under the tables' lock, or where none is needed. */
void complete_rest(thread *self, const any_status *statuses, uint64_t share) {
  watched *slots = watched_of(self);
  for (size_t index = 0; index < self->scratch_used; index++) {
    if (active_entry(&slots[index])) finish(self, &slots[index], &statuses[index], share);
  }
  put_back(self);
}

void complete_all(thread *self, const any_status *statuses) {
  TABLES_LOCKED;
  size_t active = 0;
  for (size_t index = 0; index < self->scratch_used; index++)
    active += active_entry(&watched_of(self)[index]) != NULL;
  complete_rest(self, statuses, share_of(self, active));
}

void finish_all_traced(thread *self, const any_status *statuses) {
  finish_all_owned(self, statuses, true);
}

static watched *slot_at(const thread *self, int index) {
  return (size_t)index < self->scratch_used ? &watched_of(self)[index] : NULL;
}

void complete_some(thread *self, int count, const int *indices, int first,
                   const any_status *statuses) {
  TABLES_LOCKED;
  size_t active = 0;
  for (int done = 0; done < count; done++) {
    watched *slot = slot_at(self, indices[done] - first);
    active += slot && active_entry(slot);
  }
  uint64_t share = share_of(self, active);
  for (int done = 0; done < count; done++) {
    watched *slot = slot_at(self, indices[done] - first);
    if (slot && active_entry(slot)) finish(self, slot, &statuses[done], share);
  }
  put_back(self);
}

static void drop(thread *self, watched *slot) {
  if (request_is_active(slot->entry)) abandon(self, slot->entry);
  retire(slot->entry);
  slot->entry = NULL;
}

void complete_failed(thread *self, int error, request_list list, const any_status *statuses) {
  int class = error_class(error);
  bool in_status = class == MPI_ERR_IN_STATUS, reported = !list.fortran || FORTRAN_REPORTS_FAILURES;
  bool all_ended = class == MPI_ERR_TRUNCATE && list.count == 1;
  TABLES_LOCKED;
  for (int index = 0; (size_t)index < self->scratch_used; index++) {
    watched *slot = &watched_of(self)[index];
    if (!active_entry(slot)) continue;
    if (in_status && statuses && reported && statuses[index].MPI_ERROR != MPI_ERR_PENDING) {
      if (statuses[index].MPI_ERROR == MPI_SUCCESS) finish(self, slot, &statuses[index], 0);
      if (slot->entry) drop(self, slot);
    } else if (all_ended || (in_status && statuses && !reported) ||
               request_key_at(list, index) != slot->entry->handle) {
      drop(self, slot);
    }
  }
  put_back(self);
}

void completion_begin_message(thread *self, MPI_Message handle) {
  if (!completion_reserve(self, 1)) return;
  TABLES_LOCKED;
  self->scratch_used = 1;
  request *entry = request_take(HANDLE_KEY(handle));
  *watched_of(self) = (watched){0, entry};
  if (entry) entry->record.waiter = thread_number(self) + 1;
}

/* The receive belongs to the open call from here on, not to the probe. */
static request *claim_message(thread *self) {
  request *entry = self->scratch_used ? watched_of(self)->entry : NULL;
  if (!entry) return NULL;
  traced_request traced = entry->traced;
  request_activate(self, entry, ROLE_RECEIVE);
  entry->traced = traced;
  return entry;
}

void complete_message(thread *self, const any_status *status) {
  TABLES_LOCKED;
  if (claim_message(self)) {
    if (status) finish(self, watched_of(self), status, share_of(self, 1));
    if (!status) drop(self, watched_of(self));
  }
  put_back(self);
}

void continue_message(thread *self, MPI_Request handle) {
  TABLES_LOCKED;
  request *entry = claim_message(self);
  if (entry) entry->handle = HANDLE_KEY(handle);
  put_back(self);
}

void complete_freed(thread *self) {
  TABLES_LOCKED;
  watched *slot = slot_at(self, 0);
  if (slot) active_entry(slot);
  if (slot && slot->entry) {
    slot->entry->flags &= ~IS_PERSISTENT;
    drop(self, slot);
  }
  put_back(self);
}

static void start_partitioned(thread *self, request *entry) {
  envelope message = request_envelope(entry);
  request_activate(self, entry, entry->role);
  if (!self->recording) return;
  peer_record *peer = peer_tally(&self->tallies, message.peer);
  if (entry->role == ROLE_PARTITIONED_SEND) count_sent(self->site->record, peer, message.bytes);
  if (entry->role == ROLE_PARTITIONED_RECEIVE)
    count_received(self->site->record, peer, message.bytes);
  tally_size(&self->tallies, self->site, message.bytes, self->ticks);
}

void account_start(thread *self, request_list list) {
  uint64_t ticks = self->ticks;
  if (list.count > 1) self->ticks /= (uint64_t)list.count; /* each message's share, for the sizes */
  TABLES_LOCKED;
  for (int index = 0; (size_t)index < self->scratch_used; index++) {
    watched *slot = &watched_of(self)[index];
    active_entry(slot);
    request *entry = slot->entry;
    if (!entry || !(entry->flags & IS_PERSISTENT)) continue;
    /* Open MPI replaces a request whose last message it is still sending. */
    entry->handle = request_key_at(list, index);
    switch (entry->role) {
      case ROLE_SEND: start_send(self, entry, request_envelope(entry)); break;
      case ROLE_RECEIVE: start_receive(self, entry, request_envelope(entry)); break;
      case ROLE_COLLECTIVE: start_collective(self, entry); break;
      default: start_partitioned(self, entry);
    }
  }
  self->ticks = ticks;
  put_back(self);
}

void account_cancel(thread *self, MPI_Request handle) {
  TABLES_LOCKED;
  request *entry = *request_link(HANDLE_KEY(handle));
  if (!entry || !request_is_active(entry)) return;
  entry->flags |= CANCEL_WAS_ASKED;
  entry->owner = NULL;
  if (is_traced(self, entry)) trace_done(&self->trace, entry->traced, OUTCOME_CANCEL_ASKED);
  end_details(self);
}
