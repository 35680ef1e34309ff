/* The part of modes.F90 in C, with the plainest calls that match it. */
#include <mpi.h>

#include "testing.h"

enum { ROOM = 40000 };
static int out[ROOM], in[ROOM];

static void exchange(int other, int tag, int count, int with_barrier) {
  MPI_Request request;
  MPI_Status status;
  int found;
  for (int at = 0; at < ROOM; at++) out[at] = tag * 1000 + at + 1;
  MPI_Irecv(in, ROOM, MPI_INT, other, tag, MPI_COMM_WORLD, &request);
  if (with_barrier) MPI_Barrier(MPI_COMM_WORLD);
  MPI_Send(out, count, MPI_INT, other, tag, MPI_COMM_WORLD);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_INT, &found);
  CHECK(found == count && memcmp(in, out, (size_t)count * sizeof *in) == 0);
}

int main(void) {
  static const int messages[][2] = {{1, 30000}, {2, 5}, {3, 10}, {4, 0}, {5, 7},
                                    {5, 7},     {6, 6}, {7, 8},  {8, 9}, {9, 5}};
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int at = 0; at < 10; at++)
    exchange(1 - rank, messages[at][0], messages[at][1], messages[at][0] == 6);
  MPI_Finalize();
}
