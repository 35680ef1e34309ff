/* The MPI calls of kinds.F. */
#include <mpi.h>

#include "testing.h"

void start_mpi_(void) { MPI_Init(NULL, NULL); }
void end_mpi_(void) { MPI_Finalize(); }

void nap_and_barrier_(void) {
  nap(0.05);
  MPI_Barrier(MPI_COMM_WORLD);
}
