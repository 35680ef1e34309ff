/* Two ranks. brief.cpp and brief.F90 make the same calls. */
#include <mpi.h>

#include "testing.h"

int main(void) {
  int rank, numbers[64] = {0};
  double sum = 1;
  MPI_Comm reversed;
  MPI_Request request;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  if (rank == 0) MPI_Send(numbers, 16, MPI_INT, 0, 7, reversed);
  if (rank == 1)
    MPI_Recv(numbers, 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, MPI_STATUS_IGNORE);
  MPI_Irecv(numbers, 4, MPI_INT, 1 - rank, 8, MPI_COMM_WORLD, &request);
  MPI_Send(numbers + 8, 3, MPI_INT, 1 - rank, 8, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Sendrecv(numbers, 2, MPI_INT, 1 - rank, 9, numbers + 8, 5, MPI_INT, MPI_ANY_SOURCE, 9,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Bcast(numbers, 10, MPI_INT, 0, reversed);
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  CHECK(sum == 2);
  MPI_Pcontrol(0);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Pcontrol(1);
  MPI_Comm_free(&reversed);
  MPI_Finalize();
}
