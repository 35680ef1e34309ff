/* Rank 0 waits for a late message from rank 1, together with a small send to rank 2 that MPI
 * finished at once. It prints how long that took. */
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  int rank, sent = 0, received;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  /* The first messages between two ranks may have to connect them. */
  for (int round = 0; round < 3; round++) MPI_Bcast(&sent, 1, MPI_INT, round, MPI_COMM_WORLD);
  if (rank == 0) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(&received, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&sent, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, &requests[1]);
    double start = seconds_now();
    MPI_Waitall(2, requests, statuses);
    printf("%f\n", seconds_now() - start);
  }
  if (rank == 1) {
    nap(0.8);
    MPI_Send(&sent, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  }
  if (rank == 2) {
    nap(0.4);
    MPI_Recv(&received, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
