/* Rank 0 makes weights while the others wait, and then all do even steps. It says nothing of its
 * set-up, but prints when that ended. With an argument, it has none. */
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  double start = seconds_now();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Pcontrol(1, "model");
  if (rank == 0 && argc == 1) nap(0.8);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) printf("setup %f\n", seconds_now() - start);
  for (int step = 0; step < 30; step++) {
    MPI_Pcontrol(1, "step");
    nap(0.05);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Pcontrol(-1, "step");
  }
  MPI_Pcontrol(-1, "model");
  MPI_Finalize();
}
