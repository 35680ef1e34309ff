/* disagrees WHAT: two ranks make correct collectives, and then one that differs in WHAT. */
#include <mpi.h>

#include "testing.h"

#define WORLD MPI_COMM_WORLD
static int rank, out[8], in[8];

static void agree(void) {
  MPI_Datatype pair;
  MPI_Request request;
  int counts[] = {1, 3}, places[] = {0, 4}, token = 0;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Bcast(out, rank ? 1 : 2, rank ? pair : MPI_INT, 1, WORLD);
  MPI_Gather(rank ? out : MPI_IN_PLACE, rank * 2, MPI_INT, in, 2 - rank, MPI_INT, 0, WORLD);
  MPI_Scatter(out, 2 - rank, MPI_INT, in, 2, MPI_INT, 0, WORLD);
  MPI_Gatherv(out, counts[rank], MPI_INT, in, counts, places, MPI_INT, 1, WORLD);
  MPI_Allgatherv(out, counts[rank], MPI_INT, in, counts, places, MPI_INT, WORLD);
  MPI_Alltoallv(out, counts, places, MPI_INT, in, (int[]){counts[rank], counts[rank]}, places,
                MPI_INT, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_MAX, WORLD);
  MPI_Exscan(out, in, 2, MPI_INT, MPI_SUM, WORLD);
  /* This hangs if the check of a non-blocking collective blocks. */
  if (rank == 1) MPI_Recv(&token, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Ibarrier(WORLD, &request);
  if (rank == 0) MPI_Send(&token, 1, MPI_INT, 1, 0, WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  MPI_Request request;
  CHECK(argc == 2);
  const char *what = argv[1];
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  agree();
  if (!strcmp(what, "call") && rank == 0) MPI_Barrier(WORLD);                       /* call 0 */
  if (!strcmp(what, "call") && rank == 1) MPI_Bcast(out, 1, MPI_INT, 0, WORLD);     /* call 1 */
  if (!strcmp(what, "root")) MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, rank, WORLD); /* root */
  MPI_Op op = rank ? MPI_MAX : MPI_SUM;
  if (!strcmp(what, "operation")) MPI_Allreduce(out, in, 1, MPI_INT, op, WORLD);    /* operation */
  if (!strcmp(what, "size")) MPI_Gather(out, 2, MPI_INT, in, 3, MPI_INT, 0, WORLD); /* size */
  if (!strcmp(what, "later")) {
    MPI_Iallreduce(out, in, 1, MPI_INT, op, WORLD, &request); /* later */
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Finalize();
}
