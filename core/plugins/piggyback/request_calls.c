/* Piggybacking for the calls that start, complete and free requests. */
#include <stdlib.h>

#include "core/mpi/tables/table_lock.h"
#include "core/plugins/piggyback/arguments.h"

enum { FEW = 32 };

static int request_count(const piggyback_call *call) {
  if (has(call, AT_REQUESTS)) return pointer_at(call, AT_REQUESTS) ? int_at(call, AT_COUNT) : 0;
  return call->how->flags & ROUTINE_BY_VALUE || pointer_at(call, AT_REQUEST);
}

static MPI_Request request_at(const piggyback_call *call, int index) {
  if (call->how->flags & ROUTINE_BY_VALUE) return HANDLE_AT(call, AT_REQUEST, Request, MPI_Request);
  return HANDLE_IN(call, has(call, AT_REQUESTS) ? AT_REQUESTS : AT_REQUEST, Request, MPI_Request,
                   index);
}

static wire_message *take(MPI_Request request) {
  TABLES_LOCKED;
  return wire_take(HANDLE_KEY(request));
}

/* Open MPI replaces a persistent request whose last message it is still sending. */
int piggyback_start(piggyback_call *call) {
  int count = request_count(call);
  wire_message *few[FEW],
      **taken = count > FEW ? piggyback_allocate((size_t)count * sizeof *few) : few;
  for (int index = 0; index < count; index++) {
    wire_message *found = taken[index] = take(request_at(call, index));
    if (found && !(found->flags & WIRE_ACTIVE)) wire_start(found, call->function);
  }
  int error = forward(call);
  TABLES_LOCKED;
  for (int index = 0; index < count; index++) {
    if (!taken[index]) continue;
    taken[index]->handle = HANDLE_KEY(request_at(call, index));
    wire_put(taken[index]);
  }
  if (taken != few) free((void *)taken);
  return error;
}

int piggyback_request_free(piggyback_call *call) {
  MPI_Request request = request_count(call) ? request_at(call, 0) : MPI_REQUEST_NULL;
  wire_message *found = take(request);
  if (!found) return forward(call);
  MPI_Status status;
  int done = !(found->flags & WIRE_ACTIVE);
  if (!done && PMPI_Request_get_status(request, &done, &status) == MPI_SUCCESS && done)
    wire_deliver(found, call->function, &status, MPI_SUCCESS);
  if (done) {
    wire_destroy(found);
    return forward(call);
  }
  wire_adopt(found, request);
  if (call->fortran) {
    *(MPI_Fint *)pointer_at(call, AT_REQUEST) = TO_FORTRAN(Request, MPI_REQUEST_NULL);
    *(MPI_Fint *)pointer_at(call, AT_IERROR) = MPI_SUCCESS;
  } else {
    *(MPI_Request *)pointer_at(call, AT_REQUEST) = MPI_REQUEST_NULL;
  }
  return MPI_SUCCESS;
}

/* The wire messages of a completion call. They are out of the table while it runs, since another
 * thread may be given a handle as soon as MPI has freed it. */
typedef struct completion {
  piggyback_call *call;
  int count;
  wire_message **taken;
  any_status *statuses;
  void *memory;
  bool accounted; /* MPI has said what ended */
} completion;

static void finish(completion *open, int index, any_status *status, int error) {
  wire_message *which = index >= 0 && index < open->count ? open->taken[index] : NULL;
  if (!which || !(which->flags & WIRE_ACTIVE)) return;
  wire_deliver(which, open->call->function, status, error);
  if (open->call->how->flags & ROUTINE_PEEKS) return;
  which->flags &= ~WIRE_ACTIVE;
  /* Open MPI frees even a persistent request that failed. */
  if (which->flags & WIRE_PERSISTENT &&
      (error == MPI_SUCCESS || request_at(open->call, index) != MPI_REQUEST_NULL))
    return;
  wire_destroy(which);
  open->taken[index] = NULL;
}

/* After an error that left no statuses, a receive shows by its first bytes that it has ended. That
 * is not proof that MPI has let go of its wire message, which is therefore freed only if the call
 * had no other request. */
static void finish_unseen(completion *open) {
  for (int index = 0; index < open->count; index++) {
    wire_message *which = open->taken[index];
    if (!which || !(which->flags & WIRE_ACTIVE)) continue;
    if (open->count == 1 && wire_has_arrived(which)) {
      finish(open, index, NULL, MPI_ERR_TRUNCATE);
    } else if (wire_has_arrived(which)) {
      wire_deliver(which, open->call->function, NULL, MPI_ERR_TRUNCATE);
      which->flags &= ~WIRE_ACTIVE;
      if (!(which->flags & WIRE_PERSISTENT)) open->taken[index] = NULL;
    } else if (!(open->call->how->flags & ROUTINE_PEEKS) &&
               request_at(open->call, index) == MPI_REQUEST_NULL) {
      wire_destroy(which);
      open->taken[index] = NULL;
    }
  }
}

static void close_completion(completion *open) {
  if (unlikely(!open->accounted)) finish_unseen(open);
  TABLES_LOCKED;
  for (int index = open->count; index-- > 0;) {
    if (open->taken[index]) wire_put(open->taken[index]);
  }
  free(open->memory);
}

static void finish_reported(completion *open, int error) {
  const piggyback_call *call = open->call;
  const int *list = NULL;
  int ended = open->count, first = 0;
  if (has(call, AT_INDEX) || has(call, AT_INDICES)) {
    list = pointer_at(call, has(call, AT_INDEX) ? AT_INDEX : AT_INDICES);
    ended = has(call, AT_DONE) ? *(int *)pointer_at(call, AT_DONE) : 1;
    first = call->how->conventions->first_index();
  }
  for (int done = 0; done < ended; done++) {
    any_status *status = &open->statuses[done];
    int own = error != MPI_SUCCESS && has(call, AT_STATUSES) ? status->MPI_ERROR : error;
    if (own == MPI_SUCCESS || error_class(own) != MPI_ERR_PENDING)
      finish(open, list ? list[done] - first : done, status, own);
  }
}

static bool says_what_ended(const piggyback_call *call, int error) {
  if (call->fortran && !FORTRAN_REPORTS_FAILURES) return false;
  return error_class(error) == (has(call, AT_STATUSES) ? MPI_ERR_IN_STATUS : MPI_ERR_TRUNCATE);
}

int piggyback_completion(piggyback_call *call) {
  int count = request_count(call);
  if (count <= 0) return forward(call);
  wire_message *few[FEW];
  any_status few_statuses[FEW];
  __attribute__((cleanup(close_completion)))
  completion open = {call, count, few, few_statuses, NULL, false};
  if (count > FEW) {
    open.taken = open.memory =
        piggyback_allocate((size_t)count * (sizeof *few + sizeof *few_statuses));
    open.statuses = (any_status *)(open.taken + count);
  }
  for (int index = 0; index < count; index++) open.taken[index] = take(request_at(call, index));
  if (has(call, AT_STATUS)) {
    open.statuses = status_of(call);
  } else if (call->how->conventions->ignores_statuses(pointer_at(call, AT_STATUSES))) {
    *place_of(call, AT_STATUSES) = (word)open.statuses;
  } else {
    open.statuses = pointer_at(call, AT_STATUSES);
  }
  int error = forward(call);
  open.accounted = error == MPI_SUCCESS || says_what_ended(call, error);
  bool nothing = error == MPI_SUCCESS && has(call, AT_FLAG) && !*(int *)pointer_at(call, AT_FLAG);
  if (open.accounted && !nothing) finish_reported(&open, error);
  return error;
}
