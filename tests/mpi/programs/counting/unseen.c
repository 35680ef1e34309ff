/* Handles that end where mpitap cannot see it, and requests that end without a wait. Rank 0 sends
 * and rank 1 receives. Each loop runs often enough to reach the quick bodies. */
#include <mpi.h>

#include "scenarios.h"

#define WORLD MPI_COMM_WORLD

static int rank, data[100];

static void pass(int count, MPI_Datatype type, int to, int from, MPI_Comm comm) {
  if (rank == 0) MPI_Send(data, count, type, to, 0, comm);
  if (rank == 1) MPI_Recv(data, count, type, from, 0, comm, MPI_STATUS_IGNORE);
}

static void datatypes(void) {
  for (int length = 1; length <= 4; length++) {
    MPI_Datatype type;
    MPI_Type_contiguous(length, MPI_INT, &type);
    MPI_Type_commit(&type);
    pass(1, type, 1, 0, WORLD);
    MPI_Bcast(data, 1, type, 0, WORLD);
    PMPI_Type_free(&type);
  }
}

/* Each communicator is followed by one with the ranks reversed, which mpitap does not see made. */
static void communicators(void) {
  for (int way = 0; way < 5; way++) {
    MPI_Comm comm, parent;
    MPI_Request request;
    PMPI_Comm_split(WORLD, 0, rank, &parent);
    if (way == 0) MPI_Comm_split(WORLD, 0, rank, &comm);
    if (way == 1) MPI_Comm_dup(WORLD, &comm);
    if (way == 2) MPI_Comm_dup(parent, &comm);
    if (way == 3) PMPI_Comm_dup(WORLD, &comm);
    if (way == 4) MPI_Comm_idup(WORLD, &comm, &request), MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (way != 4) pass(1, MPI_INT, 1, 0, comm);
    PMPI_Comm_free(&comm);
    PMPI_Comm_split(WORLD, 0, -rank, &comm);
    pass(1, MPI_INT, 0, 1, comm);
    PMPI_Comm_free(&comm);
    PMPI_Comm_free(&parent);
  }
}

/* The target of the put is not world rank 0, as it would have been in the first window. */
static void windows(void) {
  MPI_Win window;
  MPI_Comm reversed;
  void *base;
  MPI_Comm_split(WORLD, 0, -rank, &reversed);
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, WORLD, &base, &window);
  PMPI_Win_free(&window);
  PMPI_Win_allocate(8, 1, MPI_INFO_NULL, reversed, &base, &window);
  MPI_Win_fence(0, window);
  MPI_Put(data, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  PMPI_Win_free(&window);
}

/* A persistent send is freed, and one to nobody gets its handle. */
static void persistent_requests(void) {
  MPI_Request request;
  for (int round = 0; round < 3; round++) {
    MPI_Send_init(data, 100, MPI_INT, 1 - rank, 0, WORLD, &request);
    PMPI_Request_free(&request);
    MPI_Send_init(data, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
  }
}

/* More receives end through PMPI than the table of requests has room for. */
static void waits(void) {
  MPI_Request request;
  for (int round = 0; round < 140000; round++) {
    MPI_Irecv(data, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    PMPI_Send(data + 1, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
    PMPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Irecv(data, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
  PMPI_Send(data + 2, 2, MPI_INT, 0, 0, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static MPI_Request receive(void) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 1) MPI_Irecv(data, 100, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
  return request;
}

static void send(void) {
  if (rank == 0) MPI_Ssend(data, 10, MPI_INT, 1, 0, WORLD);
}

/* The status is asked for twice, and then the request is freed or waited for. */
static void get_status(void) {
  for (int round = 0; round < 4; round++) {
    MPI_Request request = receive();
    send();
    for (int done = 0, times = 0; rank == 1 && times < 2; times += done)
      MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    if (rank == 1 && round % 2) MPI_Request_free(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

static void freed_after_arrival(void) {
  MPI_Request request = receive();
  send();
  for (int done = 0; !done;) PMPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Request_free(&request);
}

static void freed_while_pending(void) {
  MPI_Request request = receive();
  if (rank == 1) MPI_Request_free(&request);
  MPI_Barrier(WORLD);
  send();
  MPI_Barrier(WORLD);
}

static void cancelled_and_freed(void) {
  MPI_Request request = receive();
  if (rank == 1) MPI_Cancel(&request), MPI_Request_free(&request);
}

/* Each of the three polls fails twice before its message is sent. */
static void get_status_of_many(void) {
#if MPI_VERSION * 10 + MPI_SUBVERSION >= 41
  for (int way = 0; way < 3; way++) {
    MPI_Request requests[] = {MPI_REQUEST_NULL, receive()};
    MPI_Status statuses[2];
    for (int poll = 0, done = 0, indices[2]; poll < 3; poll++) {
      if (poll == 2) MPI_Barrier(WORLD), send();
      while (poll == 2 && !done) PMPI_Request_get_status(requests[1], &done, statuses);
      if (rank == 0) continue;
      if (way == 0) MPI_Request_get_status_all(2, requests, &done, statuses);
      if (way == 1) MPI_Request_get_status_any(2, requests, indices, &done, statuses);
      if (way == 2) MPI_Request_get_status_some(2, requests, &done, indices, statuses);
      CHECK(done == (poll == 2));
    }
    PMPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  }
#endif
}

/* 70 neighbours, of which only the last is real. */
static void null_neighbors(void) {
  enum { DEGREE = 70 };
  static int in[DEGREE * 10], out[DEGREE * 10], ranks[DEGREE], counts[DEGREE], places[DEGREE];
  for (int at = 0; at < DEGREE; at++)
    ranks[at] = MPI_PROC_NULL, counts[at] = 3, places[at] = 3 * at;
  ranks[DEGREE - 1] = 1 - rank;
  MPI_Comm graph;
  MPI_Dist_graph_create_adjacent(WORLD, DEGREE, ranks, counts, DEGREE, ranks, counts, MPI_INFO_NULL,
                                 0, &graph);
  MPI_Neighbor_alltoall(out, 10, MPI_INT, in, 10, MPI_INT, graph);
  MPI_Neighbor_allgatherv(out, 3, MPI_INT, in, counts, places, MPI_INT, graph);
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {SCENARIO(datatypes),
                                       SCENARIO(communicators),
                                       SCENARIO(windows),
                                       SCENARIO(persistent_requests),
                                       SCENARIO(waits),
                                       SCENARIO(get_status),
                                       SCENARIO(freed_after_arrival),
                                       SCENARIO(freed_while_pending),
                                       SCENARIO(cancelled_and_freed),
                                       SCENARIO(get_status_of_many),
                                       SCENARIO(null_neighbors)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  RUN_SCENARIO(scenarios, argv[1]);
  return MPI_Finalize();
}
