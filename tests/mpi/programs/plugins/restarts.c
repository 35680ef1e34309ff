/* Restarts a buffered send while its earlier messages are still undelivered. */
#include <mpi.h>

#include "../testing.h"

enum { ROUNDS = 4, WORDS = 8192 };

int main(int argc, char **argv) {
  static int data[WORDS];
  static char room[ROUNDS * (sizeof data + MPI_BSEND_OVERHEAD)];
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Request request;
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend_init(data, WORDS, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    for (int round = 1; round <= ROUNDS; round++) {
      data[0] = data[WORDS - 1] = round;
      MPI_Start(&request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  for (int round = 1; rank == 1 && round <= ROUNDS; round++) {
    MPI_Recv(data, WORDS, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CHECK(data[0] == round && data[WORDS - 1] == round);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
