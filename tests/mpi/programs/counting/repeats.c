/* Follows the plan in steps.txt on two ranks, so that the same few sites get ever other arguments.
 * repeats.F90 does the same. */
#include <mpi.h>

#include "testing.h"

enum { NOBODY, ITSELF, OTHER };
enum { SEND_BLOCKS, RECEIVE_BLOCKS, NEITHER_BLOCKS };

typedef struct step {
  int reversed, items, count, tag, target, wildcard, mode;
} step;

static int out[1 << 17], in[1 << 17];

static void exchange(step now, MPI_Datatype type, MPI_Comm comm) {
  int rank;
  MPI_Comm_rank(comm, &rank);
  int to = now.target == NOBODY ? MPI_PROC_NULL : now.target == ITSELF ? rank : 1 - rank;
  int from = now.wildcard ? MPI_ANY_SOURCE : to;
  MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  MPI_Status statuses[2];
  if (now.mode != RECEIVE_BLOCKS) MPI_Irecv(in, now.count + 1, type, from, now.tag, comm, requests);
  if (now.mode != SEND_BLOCKS) MPI_Isend(out, now.count, type, to, now.tag, comm, requests + 1);
  if (now.mode == SEND_BLOCKS) MPI_Send(out, now.count, type, to, now.tag, comm);
  if (now.mode == RECEIVE_BLOCKS) MPI_Recv(in, now.count + 1, type, from, now.tag, comm, statuses);
  MPI_Waitall(2, requests, statuses);
  MPI_Allreduce(out, in, now.tag % 5, MPI_INT, MPI_SUM, comm);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, reversed = -1;
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  FILE *plan = fopen("steps.txt", "r");
  CHECK(plan);
  step now;
  /* NOLINTNEXTLINE(cert-err34-c) */
  while (fscanf(plan, "%d%d%d%d%d%d%d", &now.reversed, &now.items, &now.count, &now.tag,
                &now.target, &now.wildcard, &now.mode) == 7) {
    if (now.reversed != reversed) {
      if (reversed >= 0) MPI_Comm_free(&comm);
      reversed = now.reversed;
      MPI_Comm_split(MPI_COMM_WORLD, 0, reversed ? -rank : rank, &comm);
    }
    MPI_Datatype type = MPI_INT;
    if (now.items > 1) {
      MPI_Type_contiguous(now.items, MPI_INT, &type);
      MPI_Type_commit(&type);
    }
    exchange(now, type, comm);
    if (now.items > 1) MPI_Type_free(&type);
  }
  fclose(plan);
  return MPI_Finalize();
}
