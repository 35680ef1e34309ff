#include "core/mpi/account/aborts.h"
#include "core/plugins/piggyback/arguments.h"

void *carrier_divert(carrier *table, uint16_t twin, void *next) {
  while (table->stand_in && table->twin != twin) table++;
  if (!table->stand_in) return next;
  PUBLISH(table->next, next);
  return table->stand_in;
}

int carry(const carriage *how, const carrier *by, word words[MOST_WORDS]) {
  return carry_by(how->work, how, by, words);
}

int carry_through_c(carried_call *call) {
  this_context.awaits_c = true;
  this_context.plain = false;
  int error = forward(call);
  if (this_context.awaits_c && error == MPI_SUCCESS)
    mpi_stop_job("piggybacking cannot follow %s through this MPI's mpi_f08; use the mpi module",
                 call->function);
  return error;
}
