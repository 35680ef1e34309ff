/* The timed MPI loops in C. calls.F90 has the same in Fortran. */
#include <mpi.h>

#include "loop.h"

void loop_send(const batch *order) {
  double value = 1;
  for (int left = order->passes; left > 0; left--)
    MPI_Send(&value, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

void loop_rank(const batch *order) {
  int rank;
  for (int left = order->passes; left > 0; left--) MPI_Comm_rank(MPI_COMM_WORLD, &rank);
}

void loop_exchange(const batch *order) {
  double sent = 1, received;
  MPI_Request requests[2];
  /* Through a volatile, since GCC takes MPICH's constant for an array that is too short. */
  MPI_Status *volatile ignored = MPI_STATUSES_IGNORE;
  for (int left = order->passes; left > 0; left--) {
    MPI_Irecv(&received, 1, MPI_DOUBLE, order->rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(&sent, 1, MPI_DOUBLE, order->rank, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, ignored);
  }
}

void loop_test(const batch *order) {
  double sent = 1, received;
  int done;
  MPI_Request request;
  MPI_Irecv(&received, 1, MPI_DOUBLE, order->rank, 0, MPI_COMM_WORLD, &request);
  for (int left = order->passes; left > 0; left--) MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  MPI_Send(&sent, 1, MPI_DOUBLE, order->rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

void loop_iprobe(const batch *order) {
  int found;
  for (int left = order->passes; left > 0; left--)
    MPI_Iprobe(order->rank, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

void loop_pingpong(const batch *order) {
  int rank = order->rank, other = 1 - rank, bytes = order->bytes;
  for (int left = order->passes; left > 0; left--) {
    if (rank == 0) MPI_Send(order->buffer, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
    MPI_Recv(order->buffer, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(order->buffer, bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD);
  }
}

void loop_allreduce(const batch *order) {
  double one = 1, sum;
  for (int left = order->passes; left > 0; left--)
    MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}
