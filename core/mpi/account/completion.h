/* Accounts for the calls that wait for, test, start, cancel and free requests.
 *
 * MPI overwrites the handles that it completes, and another thread may be given the same value
 * before the wrapper returns. So completion_begin takes their entries out of the table, and the
 * function that ends the call puts back those that are still pending. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_COMPLETION_H
#define MPITAP_CORE_MPI_ACCOUNT_COMPLETION_H

#include "core/mpi/abi/fortran_handles.h"
#include "core/mpi/account/pending.h"

/* The program's array of requests. */
typedef struct request_list {
  const void *handles;
  int count;
  bool fortran;
} request_list;

#define REQUESTS(handles, count, fortran) ((request_list){handles, count, fortran})

INLINE uint64_t request_key_at(request_list list, size_t index) {
  MPI_Request handle = list.fortran ? FROM_FORTRAN(Request, ((const MPI_Fint *)list.handles)[index])
                                    : ((const MPI_Request *)list.handles)[index];
  return HANDLE_KEY(handle);
}

typedef struct watched {
  uint64_t handle; /* until its entry has been looked for; then 0 */
  request *entry;
} watched;

/* The requests of a thread's open call, and room for as many statuses. */
typedef struct watch_list {
  watched *slots;
  any_status *statuses;
  size_t capacity, used;
  size_t active; /* of the entries that completion_begin took */
} watch_list;

THREAD_PART(watch_list, watches)

/* Makes room, and tidies up after a call that never returned. False if nothing can be watched. */
COLD bool completion_reserve(thread *self, const void *handles, int count);

/* A poll mostly fails, so unless threads compete it only remembers the handles. */
STEP void completion_begin(thread *self, request_list list, bool waits) {
  watch_list *watches = watches_of(self);
  size_t count = (size_t)list.count, active = 0;
  bool is_ready =
      likely(count <= watches->capacity) && likely(!watches->used) && likely(list.handles);
  if (!is_ready && !completion_reserve(self, list.handles, list.count)) {
    watches->active = 0;
    return;
  }
  watches->used = count;
  watched *slots = watches->slots;
  if (!waits && !threads_compete()) {
    for (size_t index = 0; index < count; index++)
      slots[index] = (watched){request_key_at(list, index), NULL};
    return;
  }
  /* Open MPI's conversion of a Fortran handle takes a lock of its own, but calls nothing back. */
  TABLES_LOCKED;
  for (size_t index = 0; index < count; index++) {
    request *entry = request_take(request_key_at(list, index));
    slots[index] = (watched){0, entry};
    if (!entry) continue;
    active += request_is_active(entry);
    if (waits) entry->record.waiter = thread_number(self) + 1;
  }
  watches->active = active;
}

/* Room for the statuses that the program ignores; `ignore` itself if there is none. */
INLINE void *completion_statuses(thread *self, void *ignore) {
  return likely(watches_of(self)->used) ? watches_of(self)->statuses : ignore;
}

INLINE uint64_t share_of_wait(const thread *self, size_t requests) {
  uint64_t waited = call_waited(self);
  return likely(requests <= 2) ? waited >> (requests / 2) : waited / requests;
}

/* After a wait for all has succeeded. */
STEP void complete_all(thread *self, const any_status *statuses) {
  watch_list *watches = watches_of(self);
  uint64_t share = share_of_wait(self, watches->active);
  TABLES_LOCKED;
  const watched *slot = watches->slots, *end = slot + watches->used;
  for (; slot != end; slot++, statuses++) {
    if (slot->entry) pending_finish(self, slot->entry, statuses, share);
  }
  watches->used = 0;
  channels_end_call(self);
}

/* After any other success. `indices` count from `first`, and are null for the first `count`. */
void complete_some(thread *self, int count, const int *indices, int first,
                   const any_status *statuses);

/* After an error. `statuses` is null unless there is one for each request. */
COLD void complete_failed(thread *self, int error, request_list list, const any_status *statuses);

/* After a call that completed nothing. */
void completion_end(thread *self);

INLINE void completion_end_failed_poll(thread *self) {
  if (threads_compete()) completion_end(self);
  watches_of(self)->used = 0;
}

/* The entry of the call's only request or message; null if it has none. */
INLINE request *completion_entry(thread *self) {
  return watches_of(self)->used ? watches_of(self)->slots->entry : NULL;
}

/* For MPI_Mrecv and MPI_Imrecv, in place of completion_begin. */
void completion_begin_message(thread *self, MPI_Message handle);
void complete_message(thread *self, const any_status *status); /* null after an error */
void continue_message(thread *self, MPI_Request handle);

/* After MPI_Request_free. `status` is null unless the request was seen to have ended. */
void complete_freed(thread *self, const any_status *status);

void account_start(thread *self, request_list list);
void account_cancel(thread *self, MPI_Request handle);

#endif
