#include "core/mpi/account/aborts.h"
#include "core/plugins/piggyback/arguments.h"

void *piggyback_divert(piggyback_routine *table, uint16_t number, void *next) {
  while (table->own && table->number != number) table++;
  if (!table->own) return next;
  PUBLISH(table->next, next);
  return table->own;
}

int piggyback_run(const routine_layout *how, const piggyback_routine *by, word words[MOST_WORDS]) {
  return piggyback_run_with(how->work, how, by, words);
}

int piggyback_through_c(piggyback_call *call) {
  this_context.awaits_c = true;
  this_context.plain = false;
  int error = forward(call);
  if (this_context.awaits_c && error == MPI_SUCCESS)
    mpi_stop_job("piggybacking cannot follow %s through this MPI's mpi_f08; use the mpi module",
                 call->function);
  return error;
}
