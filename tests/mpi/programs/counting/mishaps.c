/* Messages from rank 0 to rank 1 that no random program sends. */
#include <mpi.h>

#include "scenarios.h"

enum { MANY_TAGS = 17000 };

static int rank;
static char data[64], room[2][64];

static void send_bytes(int bytes, int tag) {
  if (rank == 0) MPI_Send(data, bytes, MPI_BYTE, 1, tag, MPI_COMM_WORLD);
}

static void pass_bytes(int bytes, int tag) {
  send_bytes(bytes, tag);
  if (rank == 1) MPI_Recv(room, 64, MPI_BYTE, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void expect_truncation(int error) {
  int class;
  MPI_Error_class(error, &class);
  CHECK(class == MPI_ERR_TRUNCATE);
}

/* Each of three messages of 16 bytes is truncated, and followed by one that arrives whole. */
static void truncated(void) {
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  send_bytes(16, 0);
  if (rank == 1)
    expect_truncation(MPI_Recv(room, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
  pass_bytes(1, 0);

  send_bytes(16, 0);
  if (rank == 1) {
    expect_truncation(MPI_Sendrecv(data, 5, MPI_BYTE, 0, 0, room, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD,
                                   MPI_STATUS_IGNORE));
    MPI_Send(data, 4, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  }
  for (int count = 0; rank == 0 && count < 2; count++)
    MPI_Recv(room, 64, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  pass_bytes(2, 0);

  MPI_Request requests[2];
  int index;
  send_bytes(16, 0);
  if (rank == 1) {
    MPI_Irecv(room[0], 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(room[1], 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[1]);
    expect_truncation(MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE));
  }
  MPI_Barrier(MPI_COMM_WORLD);
  send_bytes(3, 0);
  if (rank == 1) MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
}

/* Of two sends, that of 40 bytes is cancelled; see cancels.c. */
static void cancelled(void) {
  for (int bytes = 7; rank == 0 && bytes <= 40; bytes += 33) {
    MPI_Request request;
    MPI_Issend(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
    if (bytes == 40) MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  for (int count = 0; rank == 1 && count < 2; count++)
    PMPI_Recv(room, 64, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* The receiver has recording off for more tags than it keeps count of at a time. */
static void many_tags(void) {
  if (rank == 1) MPI_Pcontrol(0);
  for (int tag = 0; tag < MANY_TAGS; tag++) pass_bytes(8, tag);
  if (rank == 1) MPI_Pcontrol(1);
  pass_bytes(1, 0);
  pass_bytes(2, 1 << 14);
  pass_bytes(3, MANY_TAGS - 1);
}

int main(int count, char **arguments) {
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const scenario scenarios[] = {SCENARIO(truncated), SCENARIO(cancelled), SCENARIO(many_tags)};
  RUN_SCENARIO(scenarios, arguments[1]);
  return MPI_Finalize();
}
