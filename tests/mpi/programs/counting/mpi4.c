/* The point-to-point calls that came with MPI 4, on two ranks. An MPI may have only some. */
#include <mpi.h>

#include "testing.h"

#define WORLD MPI_COMM_WORLD

static char out[256], in[256];

int main(void) {
  int rank;
  MPI_Request requests[2];
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  int other = 1 - rank;
#if defined(LARGE_COUNTS)
  if (rank == 0) MPI_Send_c(out, 3, MPI_INT, 1, 0, WORLD);
  /* The low 32 bits of this count are 0. */
  if (rank == 1) MPI_Recv_c(in, (MPI_Count)1 << 32, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Irecv_c(in, 64, MPI_INT, other, 1, WORLD, &requests[0]);
  MPI_Isend_c(out, 5, MPI_INT, other, 1, WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  MPI_Sendrecv_c(out, 7, MPI_INT, other, 2, in, 64, MPI_INT, other, 2, WORLD, MPI_STATUS_IGNORE);
  /* Alone in its communicator, the root moves nothing. */
  MPI_Bcast_c(out, ((MPI_Count)1 << 32) + 5, MPI_BYTE, 0, MPI_COMM_SELF);
#elif defined(ISENDRECV)
  MPI_Isendrecv(out, 10 + rank, MPI_BYTE, other, 0, in, 10 + other, MPI_BYTE, other, 0, WORLD,
                requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Isendrecv_replace(in, 32, MPI_BYTE, other, 0, other, 0, WORLD, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
#elif defined(PARTITIONED)
  if (rank == 0) MPI_Psend_init(out, 4, 3, MPI_INT, other, 0, WORLD, MPI_INFO_NULL, requests);
  if (rank == 1) MPI_Precv_init(in, 4, 3, MPI_INT, other, 0, WORLD, MPI_INFO_NULL, requests);
  for (int round = 0; round < 2; round++) {
    MPI_Start(requests);
    if (rank == 0) MPI_Pready_range(0, 3, requests[0]);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(requests);
#endif
  MPI_Finalize();
  return 0;
}
