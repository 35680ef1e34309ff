/* Two ranks. exchange.cpp and exchange.F90 make the same calls. */
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  int rank, size, count, out[64] = {0}, in[64] = {0};
  MPI_Status status;
  MPI_Request requests[2];
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int other = size - 1 - rank;
  out[0] = 7 + rank;

  for (int round = 0; round < 3; round++) {
    if (rank == 0) MPI_Send(out, 16, MPI_INT, 1, 5, MPI_COMM_WORLD); /* the send */
    if (rank == 1) MPI_Recv(in, 64, MPI_INT, MPI_ANY_SOURCE, 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Irecv(in, 64, MPI_INT, MPI_ANY_SOURCE, 6, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, 2 + rank, MPI_INT, other, 6, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Sendrecv(out, 10, MPI_INT, other, 7, in, 64, MPI_INT, other, MPI_ANY_TAG, MPI_COMM_WORLD,
               &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 10 && status.MPI_SOURCE == other && status.MPI_TAG == 7 && in[0] == 7 + other);
  MPI_Allreduce(out, in, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* the reduction */
  CHECK(in[0] == 15);
  MPI_Bcast(in, 8, MPI_INT, 1, MPI_COMM_WORLD);
  MPI_Barrier(MPI_COMM_WORLD); /* the barrier */
  MPI_Finalize();
  return 0;
}
