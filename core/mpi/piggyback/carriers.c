#include "core/mpi/lifecycle.h"
#include "core/mpi/piggyback/arguments.h"
#include "core/mpi/wrapper.h"

static bool c_ignores_status(const void *status) { return status == MPI_STATUS_IGNORE; }
static bool c_ignores_statuses(const void *statuses) { return statuses == MPI_STATUSES_IGNORE; }
static bool c_is_bottom(const void *buffer) { return buffer == MPI_BOTTOM; }
static int c_first_index(void) { return 0; }

const dialect c_dialect = {false,       true,         c_ignores_status, c_ignores_statuses,
                           c_is_bottom, c_first_index};

static _Thread_local bool awaits_c __attribute__((tls_model("initial-exec")));

void *carrier_divert(carrier *table, uint16_t twin, void *next) {
  while (table->stand_in && table->twin != twin) table++;
  if (!table->stand_in) return next;
  PUBLISH(table->next, next);
  return table->stand_in;
}

static void leave(const int *saved_errno) {
  this_hooks.plain = false;
  errno = *saved_errno;
}

int carry(const carrier *how, word words[MOST_WORDS]) {
  carried_call call;
  call.how = how;
  call.words = words;
  call.function = function_table[how->function].name;
  call.fortran = how->dialect->fortran;
  MPI_Fint own_error;
  if (call.fortran && !pointer_at(&call, AT_IERROR)) *place_of(&call, AT_IERROR) = (word)&own_error;
  if (this_hooks.plain) return forward(&call);
  /* From here on, a call that comes back through the wrappers is part of this one. */
  __attribute__((cleanup(leave), unused)) const int saved_errno = errno;
  this_hooks.plain = true;
  awaits_c = false;
  return how->work(&call);
}

int carry_through_c(carried_call *call) {
  awaits_c = true;
  this_hooks.plain = false;
  int error = forward(call);
  if (awaits_c && error == MPI_SUCCESS)
    mpi_stop_job("piggybacking cannot follow %s through this MPI's mpi_f08; use the mpi module",
                 call->function);
  return error;
}
