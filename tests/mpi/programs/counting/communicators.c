/* Scenarios on four ranks, whose peers are not their ranks in the communicator. */
#include <mpi.h>

#include "scenarios.h"

#define WORLD MPI_COMM_WORLD

static int rank;
static char out[256], in[1024];

static void real_sender(void) {
  if (rank == 2) MPI_Send(out, 64, MPI_BYTE, 1, 0, WORLD);
  if (rank != 1) return;
  MPI_Recv(in, 256, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
}

/* Rank 0 of the communicator sends to rank 1. */
static void first_to_second(MPI_Comm comm, int bytes) {
  int own;
  if (comm == MPI_COMM_NULL) return;
  MPI_Comm_rank(comm, &own);
  if (own == 0) MPI_Send(out, bytes, MPI_BYTE, 1, 0, comm);
  if (own == 1) MPI_Recv(in, 256, MPI_BYTE, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
}

static MPI_Group group_of(int first, int second) {
  MPI_Group world, group;
  MPI_Comm_group(WORLD, &world);
  MPI_Group_incl(world, 2, (int[]){first, second}, &group);
  return group;
}

static void subsets(void) {
  MPI_Comm comm, reversed;
  MPI_Comm_split(WORLD, rank % 2, -rank, &comm);
  first_to_second(comm, 1); /* 2 to 0, and 3 to 1 */
  MPI_Comm_create(WORLD, group_of(1, 2), &comm);
  first_to_second(comm, 2);
  if (rank == 0 || rank == 3) {
    MPI_Comm_create_group(WORLD, group_of(3, 0), 0, &comm);
    first_to_second(comm, 4);
  }
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &reversed);
  MPI_Cart_create(reversed, 1, (int[]){3}, (int[]){0}, 0, &comm);
  first_to_second(comm, 8); /* 3 to 2 */
  /* Made behind the wrappers' back, as by a library that calls PMPI. */
  PMPI_Comm_split(WORLD, rank < 2 ? 0 : MPI_UNDEFINED, -rank, &comm);
  first_to_second(comm, 16); /* 1 to 0 */
  if (rank == 2)
    MPI_Sendrecv(out, 32, MPI_BYTE, 0, 0, in, 256, MPI_BYTE, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
}

/* World rank 3 on one side; 0, 1 and 2 on the other. */
static MPI_Comm one_and_three(void) {
  MPI_Comm side, inter;
  MPI_Comm_split(WORLD, rank == 3, rank, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank == 3 ? 0 : 3, 0, &inter);
  return inter;
}

static void intercommunicator(void) {
  MPI_Comm inter = one_and_three(), merged;
  if (rank == 3) MPI_Send(out, 5, MPI_BYTE, 2, 0, inter);
  if (rank == 2) MPI_Recv(in, 256, MPI_BYTE, MPI_ANY_SOURCE, 0, inter, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Send(out, 6, MPI_BYTE, 0, 0, inter);
  if (rank == 3) MPI_Recv(in, 256, MPI_BYTE, 1, 0, inter, MPI_STATUS_IGNORE);
  MPI_Intercomm_merge(inter, rank != 3, &merged);
  first_to_second(merged, 7); /* 3 to 0 */
}

static void intercommunicator_collectives(void) {
  MPI_Comm inter = one_and_three();
  int lone_root = rank == 3 ? MPI_ROOT : 0;
  int root_among_three = rank == 3 ? 1 : rank == 1 ? MPI_ROOT : MPI_PROC_NULL;
  MPI_Bcast(in, 10, MPI_BYTE, root_among_three, inter);
  MPI_Gather(out, 3, MPI_BYTE, in, 3, MPI_BYTE, lone_root, inter);
  MPI_Scatterv(out, (int[]){1, 2, 4}, (int[]){0, 8, 16}, MPI_BYTE, in, 1 << rank, MPI_BYTE,
               lone_root, inter);
  MPI_Reduce(out, in, 2, MPI_INT, MPI_SUM, root_among_three, inter);
  MPI_Allgather(out, 5, MPI_BYTE, in, 5, MPI_BYTE, inter);
  MPI_Alltoall(out, 7, MPI_BYTE, in, 7, MPI_BYTE, inter);
  MPI_Reduce_scatter_block(out, in, rank == 3 ? 3 : 1, MPI_INT, MPI_SUM, inter);
}

/* In an open line, the ends have MPI_PROC_NULL for a neighbour. In the graph, 0 feeds the rest. */
static void uneven_neighbours(void) {
  MPI_Comm line, star, ring;
  MPI_Cart_create(WORLD, 1, (int[]){4}, (int[]){0}, 0, &line);
  MPI_Neighbor_alltoall(out, 10, MPI_BYTE, in, 10, MPI_BYTE, line);
  MPI_Dist_graph_create_adjacent(WORLD, rank != 0, (int[]){0}, MPI_UNWEIGHTED, rank ? 0 : 3,
                                 (int[]){1, 2, 3}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &star);
  MPI_Neighbor_alltoallv(out, (int[]){1, 2, 3}, (int[]){0, 8, 16}, MPI_BYTE, in, &rank, (int[]){0},
                         MPI_BYTE, star);
  MPI_Graph_create(WORLD, 4, (int[]){2, 4, 6, 8}, (int[]){1, 3, 0, 2, 1, 3, 0, 2}, 0, &ring);
  MPI_Neighbor_allgather(out, 5, MPI_BYTE, in, 5, MPI_BYTE, ring);
}

/* One tag on both copies, and a size that tells them apart. */
static void idup_in_two_orders(void) {
  MPI_Comm parents[2], copies[2];
  MPI_Request requests[2];
  MPI_Comm_dup(WORLD, &parents[0]);
  MPI_Comm_dup(WORLD, &parents[1]);
  for (int i = 0; i < 2; i++) {
    int which = (i + rank) % 2;
    MPI_Comm_idup(parents[which], &copies[which], &requests[i]);
  }
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  if (rank == 0) {
    MPI_Send(out, 11, MPI_BYTE, 1, 0, copies[0]);
    nap(0.3);
    MPI_Send(out, 22, MPI_BYTE, 1, 0, copies[1]); /* the late send */
  } else if (rank == 1) {
    MPI_Recv(in, 256, MPI_BYTE, 0, 0, copies[1], MPI_STATUS_IGNORE); /* the early receive */
    MPI_Recv(in, 256, MPI_BYTE, 0, 0, copies[0], MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {
      SCENARIO(real_sender),       SCENARIO(subsets),
      SCENARIO(intercommunicator), SCENARIO(intercommunicator_collectives),
      SCENARIO(uneven_neighbours), SCENARIO(idup_in_two_orders)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  RUN_SCENARIO(scenarios, argv[1]);
  MPI_Finalize();
  return 0;
}
