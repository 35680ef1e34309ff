/* Two ranks exchange messages, and once the first is late. The second prints how long it was in
 * that receive. With an argument, both then wait to be killed. */
#include <mpi.h>

#include "testing.h"

static void exchange(int rank) {
  int in;
  for (int round = 0; round < 20; round++)
    MPI_Sendrecv(&round, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  exchange(rank);
  if (rank == 0) {
    nap(0.5);
    MPI_Send(&value, 1, MPI_INT, 1, 1, MPI_COMM_WORLD);
  } else {
    double start = seconds_now();
    MPI_Recv(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("waited %f\n", seconds_now() - start);
  }
  exchange(rank);
  if (argc > 1) {
    puts("stuck");
    fflush(stdout);
    for (;;) nap(1);
  }
  MPI_Finalize();
}
