/* Accounts for the calls that wait for, test, start, cancel and free requests.
 *
 * MPI overwrites the handles that it completes, and another thread may be given the same value
 * before the wrapper returns. So completion_begin takes their entries out of the table, and
 * completion_end puts back those that are still pending. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_COMPLETION_H
#define MPITAP_CORE_MPI_ACCOUNT_COMPLETION_H

#include "core/mpi/abi/fortran_handles.h"
#include "core/mpi/account/messages.h"

/* The program's array of requests. */
typedef struct request_list {
  const void *handles;
  int count;
  bool fortran;
} request_list;

#define REQUESTS(handles, count, fortran) ((request_list){handles, count, fortran})

INLINE uint64_t request_key_at(request_list list, int index) {
  MPI_Request handle = list.fortran ? FROM_FORTRAN(Request, ((const MPI_Fint *)list.handles)[index])
                                    : ((const MPI_Request *)list.handles)[index];
  return HANDLE_KEY(handle);
}

/* A thread's scratch is `scratch_capacity` of these, and then as many statuses, at
 * `scratch_statuses`. */
typedef struct watched {
  uint64_t handle; /* until its entry has been looked for; then 0 */
  request *entry;
} watched;

INLINE watched *watched_of(const thread *self) { return self->scratch; }

/* A thread's `scratch_owned` counts the entries that it took and owns; any other adds this. */
#define NOT_ALL_OWNED ((size_t)1 << 31)

INLINE void completion_take(thread *self, request_list list, bool waits) {
  watched *slots = watched_of(self);
  uint32_t waiter = thread_number(self) + 1;
  size_t owned = 0;
  for (int index = 0; index < list.count; index++) {
    request *entry = request_take(request_key_at(list, index));
    slots[index] = (watched){0, entry};
    if (!entry) continue;
    owned += entry->owner == self ? 1 : NOT_ALL_OWNED;
    if (waits) entry->record.waiter = waiter;
  }
  self->scratch_owned = owned;
}

INLINE void completion_watch(thread *self, request_list list, bool waits) {
  self->scratch_used = (size_t)list.count;
  if (waits) return completion_take(self, list, true);
  for (int index = 0; index < list.count; index++)
    watched_of(self)[index] = (watched){request_key_at(list, index), NULL};
}

/* A poll mostly fails, so unless threads compete it only remembers the handles. */
void completion_begin(thread *self, request_list list, bool waits);

/* Whether completion_watch is all that completion_begin would do. */
INLINE bool completion_is_simple(const thread *self, request_list list) {
  if (unlikely(many_threads) || unlikely(self->scratch_used)) return false;
  return likely((size_t)list.count - 1 < self->scratch_capacity) && likely(list.handles);
}

/* Room for the statuses that the program ignores; `ignore` itself if there is none. */
INLINE void *completion_statuses(const thread *self, void *ignore) {
  return likely(self->scratch_used) ? self->scratch_statuses : ignore;
}

/* After each kind of success. `first` is the index of the first request in this binding. */
void complete_all(thread *self, const any_status *statuses);
void complete_some(thread *self, int count, const int *indices, int first,
                   const any_status *statuses);

INLINE uint64_t share_of(const thread *self, size_t count) {
  uint64_t waited = call_waited(self);
  return likely(count <= 2) ? waited >> (count / 2) : waited / count;
}

/* False, with nothing done, if it needs the long way after all. */
INLINE bool finish_owned(thread *self, request *entry, const any_status *status, uint64_t share,
                         bool tracing) {
  peer_record *peer = entry->peer;
  request_record *record = &entry->record;
  if (tracing && unlikely(entry->traced.thread == NO_ID)) return false;
  if (likely(entry->role == ROLE_RECEIVE)) {
    const site *where = entry->site;
    uint64_t bytes = status_bytes(status);
    size_record *size = size_tally_cached(where, bytes);
    if (unlikely(status_cancelled(status)) || unlikely(!size)) return false;
    count_size(size, entry->ticks);
    count_received(where->record, peer, bytes);
    if (tracing) {
      envelope message = {record->communicator, record->peer, status->MPI_TAG, bytes};
      self->trace.cursor = put_request(
          &self->trace, trace_envelope(&self->trace, TRACE_RECEIVED, message), entry->traced);
    }
  } else if (tracing) {
    trace_done(&self->trace, entry->traced, OUTCOME_COMPLETED);
  }
  peer->ticks += share;
  record->kind = REQUEST_NONE;
  record->waiter = 0;
  request_release(entry);
  return true;
}

/* Finishes the entries that are left, each with this share of the wait. */
void complete_rest(thread *self, const any_status *statuses, uint64_t share);

INLINE void finish_all_owned(thread *self, const any_status *statuses, bool tracing) {
  uint64_t share = share_of(self, self->scratch_owned);
  watched *slot = watched_of(self), *end = slot + self->scratch_used;
  const any_status *status = statuses;
  do {
    if (!slot->entry) continue;
    if (!finish_owned(self, slot->entry, status, share, tracing))
      return complete_rest(self, statuses, share);
    slot->entry = NULL;
  } while (status++, ++slot < end);
  self->scratch_used = 0;
}

void finish_all_traced(thread *self, const any_status *statuses);

/* For a wait that was simple. */
INLINE bool complete_all_quickly(thread *self, const any_status *statuses) {
  if (unlikely(self->scratch_owned >= NOT_ALL_OWNED)) return false;
  if (unlikely(self->tracing)) {
    finish_all_traced(self, statuses);
  } else {
    finish_all_owned(self, statuses, false);
  }
  return true;
}

/* After an error. `statuses` is null unless there is one for each request. */
COLD void complete_failed(thread *self, int error, request_list list, const any_status *statuses);

void completion_put_back(thread *self);

INLINE void completion_end(thread *self) {
  if (self->scratch_used) completion_put_back(self);
}

/* The same after a poll that completed nothing, and was simple. */
INLINE void completion_end_failed_poll(thread *self) { self->scratch_used = 0; }

/* For MPI_Mrecv and MPI_Imrecv, in place of completion_begin. */
void completion_begin_message(thread *self, MPI_Message handle);
void complete_message(thread *self, const any_status *status); /* null after an error */
void continue_message(thread *self, MPI_Request handle);

/* For MPI_Request_free and MPI_Start, after completion_begin. */
void complete_freed(thread *self);
void account_start(thread *self, request_list list);

void account_cancel(thread *self, MPI_Request handle);

#endif
