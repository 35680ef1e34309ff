/* Rank 1 works longer than rank 0, which waits for its messages. Each prints its real sleep. */
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  int rank;
  char buffer[1000] = "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  printf("%d %f\n", rank, nap(rank == 0 ? 0.1 : 0.4));
  for (int size = 10; size <= 1000; size *= 10) {
    if (rank == 1) MPI_Send(buffer, size, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    if (rank == 0) MPI_Recv(buffer, 1000, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Pcontrol(0);
  if (argc > 1) printf("off %f\n", nap(0.2));
  return MPI_Finalize();
}
