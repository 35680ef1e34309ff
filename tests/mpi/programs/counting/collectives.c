/* Every collective once, on three ranks, as collectives.F90 has them. -DNONBLOCKING
 * or -DPERSISTENT picks that form, and -DLARGE the large-count one. With an argument, those that
 * can work in place do. What the standard says is ignored is junk. */
#include <mpi.h>

#include "testing.h"

#ifdef LARGE
#define NAMED(name) name##_c
typedef MPI_Count count;
typedef MPI_Aint offset;
#else
#define NAMED(name) name
typedef int count;
typedef int offset;
#endif

static MPI_Request request;

#if defined(NONBLOCKING)
#define CALL(Name, name, ...)                \
  NAMED(MPI_I##name)(__VA_ARGS__, &request); \
  MPI_Wait(&request, MPI_STATUS_IGNORE)
#elif defined(PERSISTENT)
#define CALL(Name, name, ...)                                     \
  NAMED(MPI_##Name##_init)(__VA_ARGS__, MPI_INFO_NULL, &request); \
  start_twice()

static void start_twice(void) {
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Startall(1, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}
#else
#define CALL(Name, name, ...) NAMED(MPI_##Name)(__VA_ARGS__)
#endif

enum { ROOT = 1 };

#define WORLD MPI_COMM_WORLD
#define INT MPI_INT
#define NO_TYPE MPI_DATATYPE_NULL
#define JUNK ((void *)8)

static int rank, out[256], in[256];
static const count rising[3] = {1, 2, 3};
static const offset places[3] = {0, 64, 128};

static void rooted(void) {
  int root = rank == ROOT;
  CALL(Bcast, bcast, in, 5, INT, ROOT, WORLD);
  CALL(Reduce, reduce, out, root ? in : JUNK, 6, INT, MPI_SUM, ROOT, WORLD);
  CALL(Gather, gather, out, 2, INT, root ? in : JUNK, root ? 2 : -7, root ? INT : NO_TYPE, ROOT,
       WORLD);
  CALL(Gatherv, gatherv, out, rank + 1, INT, root ? in : JUNK, root ? rising : JUNK,
       root ? places : JUNK, root ? INT : NO_TYPE, ROOT, WORLD);
  CALL(Scatter, scatter, root ? out : JUNK, root ? 3 : -7, root ? INT : NO_TYPE, in, 3, INT, ROOT,
       WORLD);
  CALL(Scatterv, scatterv, root ? out : JUNK, root ? rising : JUNK, root ? places : JUNK,
       root ? INT : NO_TYPE, in, rank + 1, INT, ROOT, WORLD);
}

static void among_all(void) {
  const count own[3] = {rank + 1, rank + 1, rank + 1};
  const MPI_Datatype types[3] = {MPI_CHAR, INT, MPI_DOUBLE};
  const MPI_Datatype own_type[3] = {types[rank], types[rank], types[rank]};
  CALL(Allreduce, allreduce, out, in, 7, INT, MPI_SUM, WORLD);
  CALL(Allgather, allgather, out, 4, INT, in, 4, INT, WORLD);
  CALL(Allgatherv, allgatherv, out, rank + 1, INT, in, rising, places, INT, WORLD);
  CALL(Alltoall, alltoall, out, 5, INT, in, 5, INT, WORLD);
  CALL(Alltoallv, alltoallv, out, rising, places, INT, in, own, places, INT, WORLD);
  CALL(Alltoallw, alltoallw, out, rising, places, types, in, own, places, own_type, WORLD);
  CALL(Reduce_scatter, reduce_scatter, out, in, rising, INT, MPI_SUM, WORLD);
  CALL(Reduce_scatter_block, reduce_scatter_block, out, in, 2, INT, MPI_SUM, WORLD);
  CALL(Scan, scan, out, in, 8, INT, MPI_SUM, WORLD);
  CALL(Exscan, exscan, out, in, 9, INT, MPI_SUM, WORLD);
}

static void among_neighbours(void) {
  const count from_neighbours[2] = {(rank + 2) % 3 + 1, (rank + 1) % 3 + 1}, falling[2] = {2, 1};
  const MPI_Datatype types[2] = {INT, MPI_DOUBLE}, swapped[2] = {MPI_DOUBLE, INT};
  const MPI_Aint bytes[2] = {0, 64};
  MPI_Comm ring;
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){1}, 0, &ring);
  CALL(Neighbor_allgather, neighbor_allgather, out, 3, INT, in, 3, INT, ring);
  CALL(Neighbor_allgatherv, neighbor_allgatherv, out, rank + 1, INT, in, from_neighbours, places,
       INT, ring);
  CALL(Neighbor_alltoall, neighbor_alltoall, out, 4, INT, in, 4, INT, ring);
  CALL(Neighbor_alltoallv, neighbor_alltoallv, out, rising, places, INT, in, falling, places, INT,
       ring);
  CALL(Neighbor_alltoallw, neighbor_alltoallw, out, rising, bytes, types, in, falling, bytes,
       swapped, ring);
}

static void in_place(void) {
  void *place = MPI_IN_PLACE;
  int root = rank == ROOT;
  const count twos[3] = {2, 2, 2};
  const MPI_Datatype types[3] = {INT, INT, INT};
  CALL(Reduce, reduce, root ? place : out, in, 6, INT, MPI_SUM, ROOT, WORLD);
  CALL(Gather, gather, root ? place : out, root ? -7 : 2, root ? NO_TYPE : INT, in, 2, INT, ROOT,
       WORLD);
  CALL(Gatherv, gatherv, root ? place : out, root ? -7 : rank + 1, root ? NO_TYPE : INT, in, rising,
       places, INT, ROOT, WORLD);
  CALL(Scatter, scatter, out, 3, INT, root ? place : in, root ? -7 : 3, root ? NO_TYPE : INT, ROOT,
       WORLD);
  CALL(Scatterv, scatterv, out, rising, places, INT, root ? place : in, root ? -7 : rank + 1,
       root ? NO_TYPE : INT, ROOT, WORLD);
  CALL(Allreduce, allreduce, place, in, 7, INT, MPI_SUM, WORLD);
  CALL(Allgather, allgather, place, 0, NO_TYPE, in, 4, INT, WORLD);
  CALL(Allgatherv, allgatherv, place, 0, NO_TYPE, in, rising, places, INT, WORLD);
  CALL(Alltoall, alltoall, place, 0, NO_TYPE, in, 5, INT, WORLD);
  CALL(Alltoallv, alltoallv, place, NULL, NULL, NO_TYPE, in, twos, places, INT, WORLD);
  CALL(Alltoallw, alltoallw, place, NULL, NULL, NULL, in, twos, places, types, WORLD);
  CALL(Reduce_scatter, reduce_scatter, place, in, rising, INT, MPI_SUM, WORLD);
  CALL(Reduce_scatter_block, reduce_scatter_block, place, in, 2, INT, MPI_SUM, WORLD);
  CALL(Scan, scan, place, in, 8, INT, MPI_SUM, WORLD);
  CALL(Exscan, exscan, place, in, 9, INT, MPI_SUM, WORLD);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  if (argc > 1) {
    in_place();
  } else {
    rooted();
    among_all();
    among_neighbours();
  }
  MPI_Finalize();
  return 0;
}
