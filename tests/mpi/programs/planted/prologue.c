/* Rank 0 has more to do before MPI starts, less within the run, and some after MPI has ended. */
#include <mpi.h>

#include "testing.h"

static int rank;

static void read_input(void) {
  const char *number = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("OMPI_COMM_WORLD_RANK");
  if (number && !strcmp(number, "0")) nap(0.6);
}

static void solve(void) { nap(rank == 0 ? 0.3 : 0.05); }

static void clean_up(void) { nap(0.05); }

int main(int argc, char **argv) {
  read_input();
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  solve();
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  clean_up();
  return 0;
}
