/* Accounts for the calls that wait for, test, start, cancel and free requests.
 *
 * MPI overwrites the handles that it completes, and another thread may be given the same value
 * before the wrapper returns. So completion_begin takes their entries out of the table, and
 * completion_end puts back those that are still pending. */
#ifndef MPITAP_CORE_MPI_COMPLETION_H
#define MPITAP_CORE_MPI_COMPLETION_H

#include "core/mpi/messages.h"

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

/* A thread's scratch is `scratch_capacity` of these, and then as many statuses. */
typedef struct watched {
  uint64_t handle; /* until its entry has been looked for; then 0 */
  request *entry;
} watched;

INLINE watched *watched_of(const thread *self) { return self->scratch; }

/* Makes room for `count`, and tidies up after a call that never returned. False if there is none.
 */
bool completion_reserve(thread *self, int count);

INLINE void completion_take(thread *self, size_t index, uint64_t handle, bool waits) {
  request *entry = request_take(handle);
  watched_of(self)[index] = (watched){0, entry};
  if (entry && waits) entry->record->waiter = thread_number(self) + 1;
}

/* A poll mostly fails, so unless threads compete it only remembers the handles. */
INLINE void completion_begin(thread *self, request_list list, bool waits) {
  if (unlikely(!list.handles)) list.count = 0;
  if (unlikely((size_t)list.count > self->scratch_capacity || self->scratch_used) &&
      !completion_reserve(self, list.count))
    return;
  self->scratch_used = (size_t)list.count;
  if (!waits && likely(!tables_are_shared)) {
    for (int index = 0; index < list.count; index++)
      watched_of(self)[index] = (watched){request_key_at(list, index), NULL};
    return;
  }
  /* Open MPI's conversion of a Fortran handle takes a lock of its own, and calls nothing back. */
  TABLES_LOCKED;
  for (int index = 0; index < list.count; index++)
    completion_take(self, (size_t)index, request_key_at(list, index), waits);
}

/* Room for the statuses that the program ignores; `ignore` itself if there is none. */
INLINE void *completion_statuses(const thread *self, void *ignore) {
  return likely(self->scratch_used) ? (void *)(watched_of(self) + self->scratch_capacity) : ignore;
}

/* After each kind of success. `first` is the index of the first request in this binding. */
void complete_all(thread *self, const any_status *statuses);
void complete_some(thread *self, int count, const int *indices, int first,
                   const any_status *statuses);

/* After an error. `statuses` is null unless there is one for each request. */
void complete_failed(thread *self, int error, request_list list, const any_status *statuses);

void completion_put_back(thread *self);

INLINE void completion_end(thread *self) {
  if (self->scratch_used) completion_put_back(self);
}

/* The same after a poll that completed nothing. */
INLINE void completion_end_failed_poll(thread *self) {
  if (unlikely(tables_are_shared)) completion_put_back(self);
  self->scratch_used = 0;
}

/* For MPI_Mrecv and MPI_Imrecv, in place of completion_begin. */
void completion_begin_message(thread *self, MPI_Message handle);
void complete_message(thread *self, const any_status *status); /* null after an error */
void continue_message(thread *self, MPI_Request handle);

/* For MPI_Request_free, after completion_begin. */
void complete_freed(thread *self);

void account_start(thread *self, request_list list);
void account_cancel(thread *self, MPI_Request handle);

#endif
