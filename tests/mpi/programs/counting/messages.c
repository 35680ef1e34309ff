/* Point-to-point scenarios on two ranks. */
#include <errno.h>
#include <mpi.h>

#include "scenarios.h"

#define WORLD MPI_COMM_WORLD

static int rank, other;
static char out[4096], in[4096];

static void send_modes(void) {
  static char space[4096];
  MPI_Request requests[16];
  MPI_Buffer_attach(space, sizeof space);
  for (int tag = 0; tag < 8; tag++)
    MPI_Irecv(in + 256 * tag, 256, MPI_BYTE, other, tag, WORLD, &requests[tag]);
  MPI_Barrier(WORLD);
  MPI_Send(out, 1, MPI_BYTE, other, 0, WORLD);
  MPI_Bsend(out, 2, MPI_BYTE, other, 1, WORLD);
  MPI_Ssend(out, 4, MPI_BYTE, other, 2, WORLD);
  MPI_Rsend(out, 8, MPI_BYTE, other, 3, WORLD);
  MPI_Isend(out, 16, MPI_BYTE, other, 4, WORLD, &requests[8]);
  MPI_Ibsend(out, 32, MPI_BYTE, other, 5, WORLD, &requests[9]);
  MPI_Issend(out, 64, MPI_BYTE, other, 6, WORLD, &requests[10]);
  MPI_Irsend(out, 128, MPI_BYTE, other, 7, WORLD, &requests[11]);
  MPI_Waitall(12, requests, MPI_STATUSES_IGNORE);
  MPI_Sendrecv_replace(in, 256, MPI_BYTE, other, 8, MPI_ANY_SOURCE, 8, WORLD, MPI_STATUS_IGNORE);
}

static void persistent(void) {
  MPI_Request requests[2];
  MPI_Recv_init(in, 256, MPI_BYTE, MPI_ANY_SOURCE, 0, WORLD, &requests[0]);
  MPI_Ssend_init(out, 10 + rank, MPI_BYTE, other, 0, WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* inactive: no message */
  for (int round = 0; round < 3; round++) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Start(&requests[0]);
  MPI_Start(&requests[1]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE); /* inactive again */
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void probes(void) {
  MPI_Message message;
  MPI_Request request;
  MPI_Status status;
  int found = 0;
  if (rank == 0) {
    for (int tag = 1; tag <= 3; tag++) MPI_Send(out, 10 * tag, MPI_BYTE, 1, tag, WORLD);
    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 256, MPI_BYTE, &message, MPI_STATUS_IGNORE);
    return;
  }
  MPI_Probe(MPI_ANY_SOURCE, 1, WORLD, &status);
  MPI_Iprobe(MPI_ANY_SOURCE, 1, WORLD, &found, MPI_STATUS_IGNORE);
  CHECK(found && status.MPI_SOURCE == 0);
  MPI_Mprobe(MPI_ANY_SOURCE, 1, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 256, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  do MPI_Improbe(0, 2, WORLD, &found, &message, MPI_STATUS_IGNORE);
  while (!found);
  MPI_Imrecv(in, 256, MPI_BYTE, &message, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Recv(in, 256, MPI_BYTE, 0, 3, WORLD, MPI_STATUS_IGNORE);
}

static void cancelled_and_freed(void) {
  MPI_Request request;
  MPI_Status status;
  int flag;
  MPI_Irecv(in, 256, MPI_BYTE, other, 99, WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(flag);

  MPI_Irecv(in, 256, MPI_BYTE, other, 0, WORLD, &request);
  MPI_Request send;
  MPI_Isend(out, 12, MPI_BYTE, other, 0, WORLD, &send);
  MPI_Request_free(&send);
  do MPI_Request_get_status(request, &flag, MPI_STATUS_IGNORE);
  while (!flag);
  MPI_Cancel(&request); /* too late */
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &flag);
  CHECK(!flag);
  MPI_Barrier(WORLD);
}

/* Completes some of the requests in one of eight ways, and returns how many. */
static int complete(int way, int count, MPI_Request *requests, MPI_Status *statuses) {
  int done = 1, index = 0, indices[512];
  MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses;
  while (requests[index] == MPI_REQUEST_NULL) index++;
  if (way == 0) MPI_Wait(&requests[index], status);
  if (way == 1) MPI_Test(&requests[index], &done, status);
  if (way == 2) MPI_Waitany(count, requests, &index, status);
  if (way == 3) MPI_Testany(count, requests, &index, &done, status);
  if (way == 4) MPI_Waitsome(count, requests, &done, indices, statuses);
  if (way == 5) MPI_Testsome(count, requests, &done, indices, statuses);
  if (way == 6) MPI_Waitall(count, requests, statuses);
  if (way == 7) MPI_Testall(count, requests, &done, statuses);
  return way >= 6 ? done * count : done;
}

/* Every way, with and without statuses, gets n messages of 0 to n - 1 bytes, last first. */
static void complete_each_way(int n) {
  static MPI_Request requests[512];
  static MPI_Status statuses[512];
  static char buffers[256][256];
  for (int way = 0; way < 16; way++) {
    requests[0] = MPI_REQUEST_NULL;
    for (int tag = 0; tag < n; tag++)
      MPI_Irecv(buffers[tag], 256, MPI_BYTE, MPI_ANY_SOURCE, tag, WORLD, &requests[1 + tag]);
    for (int tag = n - 1; tag >= 0; tag--)
      MPI_Isend(out, tag, MPI_BYTE, other, tag, WORLD, &requests[1 + n + tag]);
    for (int left = 2 * n; left > 0;)
      left -= complete(way / 2, 1 + 2 * n, requests, way % 2 ? statuses : MPI_STATUSES_IGNORE);
  }
}

static void few_completions(void) { complete_each_way(3); }
static void many_completions(void) { complete_each_way(200); }

static void freed_handles(void) {
  for (int round = 1; round <= 4; round++) {
    MPI_Datatype type;
    MPI_Comm comm;
    MPI_Request requests[2];
    /* Every other communicator has its ranks reversed. */
    MPI_Comm_split(WORLD, 0, round % 2 ? -rank : rank, &comm);
    MPI_Type_contiguous(10 * round, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Irecv(in, 5, type, MPI_ANY_SOURCE, 0, comm, &requests[0]);
    MPI_Isend(out, 1 + rank, type, round % 2 ? rank : other, 0, comm, &requests[1]);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Comm_free(&comm);
  }
}

static void derived_types(void) {
  MPI_Datatype strided, empty;
  MPI_Type_vector(4, 2, 8, MPI_INT, &strided); /* 32 bytes within 104 */
  MPI_Type_contiguous(0, MPI_INT, &empty);
  MPI_Type_commit(&strided);
  MPI_Type_commit(&empty);
  if (rank == 0) {
    MPI_Send(out, 2, strided, 1, 0, WORLD);
    MPI_Ssend(out, 3, MPI_INT, 1, 0, WORLD);
    MPI_Send(out, 5, empty, 1, 0, WORLD);
  } else {
    MPI_Recv(in, 9, strided, 0, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(in, 9, strided, 0, 0, WORLD, MPI_STATUS_IGNORE); /* less than one element */
    MPI_Recv(in, 5, empty, 0, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

static void proc_null(void) {
  MPI_Request requests[3];
  MPI_Status status;
  MPI_Send(out, 8, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
  MPI_Recv(in, 8, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &status);
  CHECK(status.MPI_SOURCE == MPI_PROC_NULL);
  MPI_Isend(out, 8, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &requests[0]);
  MPI_Irecv(in, 8, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &requests[1]);
  MPI_Send_init(out, 8, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, &requests[2]);
  MPI_Start(&requests[2]);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  MPI_Request_free(&requests[2]);
  MPI_Sendrecv(out, 24, MPI_BYTE, rank ? MPI_PROC_NULL : 1, 0, in, 64, MPI_BYTE,
               rank ? 0 : MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
}

static void beyond_4_gib(void) {
  enum { SIZE = 1 << 20 };
  static char buffer[SIZE];
  for (int i = 0; i < 4100 && rank == 0; i++) {
    MPI_Sendrecv(buffer, SIZE / 2, MPI_BYTE, 0, 0, buffer + SIZE / 2, SIZE / 2, MPI_BYTE, 0, 0,
                 WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(buffer, SIZE / 2, MPI_BYTE, 0, 0, buffer + SIZE / 2, SIZE / 2, MPI_BYTE, 0, 0,
                 WORLD, MPI_STATUS_IGNORE);
  }
  /* Alone in its communicator, the root moves nothing, so one call can name 8 GiB. */
  MPI_Datatype mebibyte, huge;
  MPI_Type_contiguous(SIZE, MPI_BYTE, &mebibyte);
  MPI_Type_contiguous(4096, mebibyte, &huge);
  MPI_Type_commit(&huge);
  if (rank == 0) MPI_Bcast(buffer, 2, huge, 0, MPI_COMM_SELF);
}

static void print_error(const char *what, int error) {
  int class;
  MPI_Error_class(error, &class);
  if (rank == 1) printf("%s: class %d\n", what, class);
  CHECK(class != MPI_SUCCESS);
}

static void failures(void) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  print_error("rank", MPI_Send(out, 8, MPI_BYTE, 99, 0, WORLD));
  print_error("count", MPI_Send(out, -1, MPI_BYTE, other, 0, WORLD));
  print_error("type", MPI_Send(out, 8, MPI_DATATYPE_NULL, other, 0, WORLD));
  print_error("communicator", MPI_Send(out, 8, MPI_BYTE, other, 0, MPI_COMM_NULL));
  print_error("tag", MPI_Isend(out, 8, MPI_BYTE, other, -5, WORLD, requests));
  print_error("source", MPI_Irecv(in, 8, MPI_BYTE, 99, 0, WORLD, requests));
  print_error("no request", MPI_Wait(NULL, MPI_STATUS_IGNORE));
  print_error("no requests", MPI_Waitall(2, NULL, MPI_STATUSES_IGNORE));
  print_error("root", MPI_Bcast(out, 8, MPI_BYTE, 99, WORLD));
  print_error("no communicator", MPI_Alltoall(out, 8, MPI_BYTE, in, 8, MPI_BYTE, MPI_COMM_NULL));
#if !defined(MPICH) || MPICH_NUMVERSION < 50000000 /* MPICH 5 itself crashes on this */
  print_error("no type", MPI_Allreduce(out, in, 1, MPI_DATATYPE_NULL, MPI_SUM, WORLD));
#endif
  if (rank == 0) {
    for (int tag = 0; tag < 3; tag++) MPI_Ssend(out, 16, MPI_BYTE, 1, tag, WORLD);
    return;
  }
  print_error("truncated", MPI_Recv(in, 8, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE));
  MPI_Irecv(in, 64, MPI_BYTE, 0, 1, WORLD, &requests[0]);
  MPI_Irecv(in + 64, 8, MPI_BYTE, 0, 2, WORLD, &requests[1]);
  print_error("one of two", MPI_Waitall(2, requests, statuses));
  CHECK(statuses[0].MPI_ERROR == MPI_SUCCESS);
  print_error("the second", statuses[1].MPI_ERROR);
}

static int handled;

static void count_error(MPI_Comm *comm, int *error, ...) {
  int size;
  MPI_Comm_size(*comm, &size);
  handled += *error != MPI_SUCCESS;
}

/* A question to MPI about a bad argument would run the program's handler once more. */
static void error_handler(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Send(out, 8, MPI_DATATYPE_NULL, other, 0, WORLD);
  MPI_Send(out, 8, MPI_BYTE, other, 0, MPI_COMM_NULL);
  MPI_Recv(in, 8, MPI_BYTE, 99, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_NULL);
  CHECK(handled == 4);
}

/* Each call site is new, and there are enough for the record to grow. */
#define KEEPS_ERRNO(call) CHECK((errno = EDOM, call, errno == EDOM));
#define TIMES_8(statement) \
  statement statement statement statement statement statement statement statement

/* NOLINTNEXTLINE(readability-function-size): each of the 512 sends is a call site of its own. */
static void errno_and_statuses(void) {
  int size;
  MPI_Status status;
  MPI_Request request;
  TIMES_8(TIMES_8(TIMES_8(KEEPS_ERRNO(MPI_Send(out, 1, MPI_BYTE, MPI_PROC_NULL, 0, WORLD)))))
  KEEPS_ERRNO(MPI_Comm_size(WORLD, &size))
  KEEPS_ERRNO(MPI_Pcontrol(1, (char *)8))
  KEEPS_ERRNO(MPI_Pcontrol(2))

  /* A call that completes one request leaves MPI_ERROR alone, and a failed poll all of it. */
  memset(&status, 0x55, sizeof status);
  MPI_Irecv(in, 64, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &request);
  MPI_Test(&request, &size, &status);
  if (rank == 0) printf("%d %x %x\n", status.MPI_SOURCE, status.MPI_TAG, status.MPI_ERROR);
  MPI_Send(out, 5, MPI_BYTE, 0, 17, MPI_COMM_SELF);
  MPI_Wait(&request, &status);
  MPI_Get_count(&status, MPI_BYTE, &size);
  CHECK(size == 5 && request == MPI_REQUEST_NULL);
  if (rank == 0) printf("%d %x %x\n", status.MPI_SOURCE, status.MPI_TAG, status.MPI_ERROR);
}

static int query(void *state, MPI_Status *status) {
  ++*(int *)state;
  MPI_Status_set_elements(status, MPI_BYTE, 100);
  MPI_Status_set_cancelled(status, 0);
  status->MPI_SOURCE = status->MPI_TAG = 0;
  return MPI_SUCCESS;
}
static int release(void *state) { return MPI_SUCCESS; }
static int cancel(void *state, int complete) { return MPI_SUCCESS; }

static void generalized(void) {
  MPI_Request request;
  MPI_Status status;
  int queries = 0;
  MPI_Grequest_start(query, release, cancel, &queries, &request);
  MPI_Grequest_complete(request);
  MPI_Wait(&request, &status);
  CHECK(queries == 1);
}

static void sizes(void) {
  static const int bytes[] = {0, 1, 2, 3, 4, 5, 1024, 1025};
  for (int i = 0; i < 8; i++) {
    if (rank == 0) MPI_Send(out, bytes[i], MPI_BYTE, 1, 0, WORLD);
    if (rank == 1) MPI_Recv(in, 4096, MPI_BYTE, 0, 0, WORLD, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {
      SCENARIO(send_modes),          SCENARIO(persistent),      SCENARIO(probes),
      SCENARIO(cancelled_and_freed), SCENARIO(few_completions), SCENARIO(many_completions),
      SCENARIO(freed_handles),       SCENARIO(derived_types),   SCENARIO(proc_null),
      SCENARIO(beyond_4_gib),        SCENARIO(failures),        SCENARIO(error_handler),
      SCENARIO(errno_and_statuses),  SCENARIO(generalized),     SCENARIO(sizes)};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  other = 1 - rank;
  RUN_SCENARIO(scenarios, argv[1]);
  MPI_Finalize();
  return 0;
}
