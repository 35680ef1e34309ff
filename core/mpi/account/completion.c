#include "core/mpi/account/completion.h"

#include <stdlib.h>

#include "core/mpi/account/collectives.h"
#include "core/mpi/account/messages.h"

bool completion_reserve(thread *self, const void *handles, int count) {
  KEEP_ERRNO;
  watch_list *watches = watches_of(self);
  completion_end(self);
  if (count < 0 || !handles) return false;
  if ((size_t)count <= watches->capacity) return true;
  size_t capacity = (size_t)count + (size_t)count / 2 + 8;
  watched *larger = store_allocate(capacity * (sizeof(watched) + sizeof(MPI_Status)));
  if (!larger) return false;
  free(watches->slots);
  *watches = (watch_list){larger, (any_status *)(larger + capacity), capacity, 0, 0};
  return true;
}

static void put_back(thread *self) {
  watch_list *watches = watches_of(self);
  /* Backwards, so that entries with one handle keep their order. */
  for (; watches->used; watches->used--) {
    request *entry = watches->slots[watches->used - 1].entry;
    if (!entry) continue;
    entry->record.waiter = 0;
    request_insert(entry);
  }
  channels_end_call(self);
}

void completion_end(thread *self) {
  TABLES_LOCKED;
  put_back(self);
}

/* Takes it out of the table if that is still to do. Any index will do, such as MPI_UNDEFINED. */
INLINE request *entry_at(thread *self, int index) {
  if ((size_t)index >= watches_of(self)->used) return NULL;
  watched *slot = &watches_of(self)->slots[index];
  if (slot->handle) *slot = (watched){0, request_take(slot->handle)};
  return slot->entry;
}

/* Takes the entry off the watch list, for a caller that retires it. */
INLINE request *remove_at(thread *self, int index) {
  request *entry = entry_at(self, index);
  if (entry) watches_of(self)->slots[index].entry = NULL;
  return entry;
}

static void finish_at(thread *self, int index, const any_status *status, uint64_t share) {
  request *entry = remove_at(self, index);
  if (entry) pending_finish(self, entry, status, share);
}

void complete_some(thread *self, int count, const int *indices, int first,
                   const any_status *statuses) {
  TABLES_LOCKED;
  size_t active = 0;
  for (int done = 0; done < count; done++) {
    const request *entry = entry_at(self, indices ? indices[done] - first : done);
    active += entry && request_is_active(entry);
  }
  uint64_t share = share_of_wait(self, active);
  for (int done = 0; done < count; done++)
    finish_at(self, indices ? indices[done] - first : done, &statuses[done], share);
  put_back(self);
}

void complete_failed(thread *self, int error, request_list list, const any_status *statuses) {
  int class = error_class(error);
  bool in_status = class == MPI_ERR_IN_STATUS && statuses;
  bool reported = in_status && (!list.fortran || FORTRAN_REPORTS_FAILURES);
  bool all_ended = (class == MPI_ERR_TRUNCATE && list.count == 1) || (in_status && !reported);
  TABLES_LOCKED;
  for (int index = 0; (size_t)index < watches_of(self)->used; index++) {
    const request *entry = entry_at(self, index);
    if (!entry || !request_is_active(entry)) continue;
    int own = reported ? statuses[index].MPI_ERROR : MPI_ERR_PENDING;
    if (own == MPI_SUCCESS) {
      finish_at(self, index, &statuses[index], 0);
    } else if (own != MPI_ERR_PENDING || all_ended ||
               request_key_at(list, (size_t)index) != entry->handle) {
      pending_fail(self, remove_at(self, index));
    }
  }
  put_back(self);
}

void completion_begin_message(thread *self, MPI_Message handle) {
  watch_list *watches = watches_of(self);
  if (!completion_reserve(self, &handle, 1)) return;
  watches->used = 1;
  TABLES_LOCKED;
  *watches->slots = (watched){HANDLE_KEY(handle), NULL};
  request *entry = entry_at(self, 0);
  if (entry) entry->record.waiter = thread_number(self) + 1;
}

/* The receive belongs to the open call from here on, not to the probe. */
static request *claim_message(thread *self) {
  request *entry = completion_entry(self);
  if (!entry) return NULL;
  traced_request traced = entry->traced;
  request_activate(self, entry, ROLE_RECEIVE);
  entry->traced = traced;
  return entry;
}

void complete_message(thread *self, const any_status *status) {
  TABLES_LOCKED;
  if (claim_message(self) && !status) pending_fail(self, remove_at(self, 0));
  if (status) finish_at(self, 0, status, call_waited(self));
  put_back(self);
}

void continue_message(thread *self, MPI_Request handle) {
  TABLES_LOCKED;
  pending_evict(self, HANDLE_KEY(handle), false);
  request *entry = claim_message(self);
  if (entry) entry->handle = HANDLE_KEY(handle);
  put_back(self);
}

void complete_freed(thread *self, const any_status *status) {
  TABLES_LOCKED;
  request *entry = entry_at(self, 0);
  if (entry) entry->flags &= ~IS_PERSISTENT;
  if (entry && !status) pending_lose(self, remove_at(self, 0));
  if (status) finish_at(self, 0, status, 0);
  put_back(self);
}

void account_start(thread *self, request_list list) {
  uint64_t ticks = self->ticks;
  if (list.count > 1) self->ticks /= (uint64_t)list.count; /* each message's share, for the sizes */
  TABLES_LOCKED;
  for (int index = 0; (size_t)index < watches_of(self)->used; index++) {
    request *entry = entry_at(self, index);
    if (!entry || !(entry->flags & IS_PERSISTENT)) continue;
    /* Open MPI replaces a request whose last message it is still sending. */
    entry->handle = request_key_at(list, (size_t)index);
    (entry->role == ROLE_COLLECTIVE ? start_collective : start_prepared)(self, entry);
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
  pending_trace(self, entry, OUTCOME_CANCEL_ASKED);
  channels_end_call(self);
}
