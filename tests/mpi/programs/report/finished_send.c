/* Rank 0 waits for two messages from rank 1, together with a small send to rank 2 that MPI finished
 * at once. In the last round, rank 1 is late and sends another size. Rank 0 prints the least
 * and the most that it waited in that round, and the most that it was in MPI before it. */
#include <mpi.h>

#include "stopwatch.h"
#include "testing.h"

static void wait_for_all(int last, double began) {
  int sent = 0, received[2][8];
  MPI_Request requests[3];
  MPI_Status statuses[3];
  for (int tag = 0; tag < 2; tag++)
    MPI_Irecv(received[tag], 8, MPI_INT, 1, tag, MPI_COMM_WORLD, &requests[tag]);
  MPI_Isend(&sent, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, &requests[2]);
  double start = seconds_now(), before = stopwatch_seconds();
  MPI_Waitall(3, requests, statuses);
  if (last)
    printf("%f %f %f\n", stopwatch_seconds() - before, seconds_now() - start, start - began);
}

int main(int argc, char **argv) {
  int rank, data[8] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  /* The first messages between two ranks may have to connect them. */
  for (int root = 0; root < 3; root++) MPI_Bcast(data, 1, MPI_INT, root, MPI_COMM_WORLD);
  double began = seconds_now();
  for (int round = 0; round < 3; round++) {
    int last = round == 2;
    if (rank == 0) wait_for_all(last, began);
    if (rank > 0 && last) nap(0.8 / rank);
    if (rank == 1) MPI_Send(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (rank == 1) MPI_Send(data, last ? 8 : 1, MPI_INT, 0, 1, MPI_COMM_WORLD);
    if (rank == 2) MPI_Recv(data, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return MPI_Finalize();
}
