/* corners CASE: the unusual ends of a message, on two ranks. It prints what the program can see, to
 * be compared with a bare run. Rank 0 sends, and rank 1 receives. */
#include <mpi.h>
#include <pthread.h>
#include <setjmp.h>

#include "testing.h"

enum { LARGE = 50000 };
static int rank, out[2 * LARGE], in[2 * LARGE];
#define WORLD MPI_COMM_WORLD

static void show(const char *what, int error, const MPI_Status *status) {
  int class, count = -1, cancelled = 0;
  MPI_Error_class(error, &class);
  if (status) MPI_Test_cancelled(status, &cancelled);
  if (status && !cancelled) MPI_Get_count(status, MPI_BYTE, &count);
  printf("%d %s: class %d, %d bytes, cancelled %d, data %d %d %d %d\n", rank, what, class, count,
         cancelled, in[0], in[2], in[3], in[4]);
  memset(in, 0, sizeof in);
}

static void truncation(void) {
  MPI_Status statuses[2];
  MPI_Request requests[2];
  if (rank == 0) {
    for (int tag = 1; tag <= 4; tag++) MPI_Send(out, tag == 4 ? 1 : 5, MPI_INT, 1, tag, WORLD);
    MPI_Send(out, 2 * LARGE, MPI_INT, 1, 5, WORLD);
    MPI_Send(out, 1, MPI_INT, 1, 6, WORLD);
    MPI_Send(out, 4, MPI_INT, 1, 7, WORLD);
    return;
  }
  show("recv", MPI_Recv(in, 3, MPI_INT, 0, 1, WORLD, statuses), statuses);
  MPI_Irecv(in, 3, MPI_INT, 0, 2, WORLD, requests);
  show("wait", MPI_Wait(requests, statuses), statuses);
  MPI_Probe(0, 4, WORLD, statuses);
  MPI_Irecv(in + 4, 3, MPI_INT, 0, 4, WORLD, requests);
  MPI_Irecv(in, 3, MPI_INT, 0, 3, WORLD, requests + 1);
  show("waitall", MPI_Waitall(2, requests, statuses), statuses);
  show("its second", statuses[1].MPI_ERROR, statuses + 1);
  show("large", MPI_Recv(in, LARGE, MPI_INT, 0, 5, WORLD, statuses), NULL);
  show("no room", MPI_Recv(in, 0, MPI_INT, 0, 6, WORLD, statuses), statuses);
  show("next", MPI_Recv(in, 5, MPI_INT, 0, 7, WORLD, statuses), statuses);
}

static void refusals(void) {
  MPI_Status status;
  MPI_Request request;
  show("count", MPI_Send(out, -1, MPI_INT, 1 - rank, 1, WORLD), NULL);
  show("type", MPI_Send(out, 1, MPI_DATATYPE_NULL, 1 - rank, 1, WORLD), NULL);
  show("buffer", MPI_Send(NULL, 1, MPI_INT, 1 - rank, 1, WORLD), NULL);
  show("rank", MPI_Isend(out, 1, MPI_INT, 99, 1, WORLD, &request), NULL);
  show("comm", MPI_Recv(in, 1, MPI_INT, 0, 1, MPI_COMM_NULL, &status), NULL);
  show("bcast", MPI_Bcast(in, 1, MPI_DATATYPE_NULL, 0, WORLD), NULL);
  show("nobody", MPI_Recv(in, 1, MPI_INT, MPI_PROC_NULL, 1, WORLD, &status), &status);
  show("probe", MPI_Probe(MPI_PROC_NULL, 1, WORLD, &status), &status);
  MPI_Irecv(in, 3, MPI_INT, 1 - rank, 1, WORLD, &request);
  MPI_Cancel(&request);
  show("cancel", MPI_Wait(&request, &status), &status);
  MPI_Recv_init(in, 3, MPI_INT, 1 - rank, 1, WORLD, &request);
  show("inactive", MPI_Wait(&request, &status), &status);
  MPI_Request_free(&request);
}

static void halves(void) {
  MPI_Status status;
  int to = rank == 0 ? 1 : MPI_PROC_NULL, from = rank == 1 ? 0 : MPI_PROC_NULL;
  show("shift", MPI_Sendrecv(out, 4, MPI_INT, to, 1, in, 9, MPI_INT, from, 1, WORLD, &status),
       &status);
  for (int count = 5; count <= LARGE; count *= LARGE / 5) {
    memcpy(in, out, sizeof in);
    show("replace", MPI_Sendrecv_replace(in, count, MPI_INT, to, 2, from, 2, WORLD, &status),
         &status);
  }
}

/* The barrier is all that tells rank 1 that its message is there. */
static void freed(void) {
  MPI_Request request;
  if (rank == 1) {
    MPI_Irecv(in, 9, MPI_INT, 0, 1, WORLD, &request);
    MPI_Request_free(&request);
    CHECK(request == MPI_REQUEST_NULL);
  }
  MPI_Barrier(WORLD);
  if (rank == 0) MPI_Ssend(out, 4, MPI_INT, 1, 1, WORLD);
  for (int tag = 2; rank == 0 && tag < 12; tag++) {
    MPI_Issend(out + tag, 5, MPI_INT, 1, tag, WORLD, &request);
    MPI_Request_free(&request);
  }
  MPI_Barrier(WORLD);
  show("freed", MPI_SUCCESS, NULL);
  for (int tag = 2; rank == 1 && tag < 12; tag++)
    show("sent", MPI_Recv(in, 9, MPI_INT, 0, tag, WORLD, MPI_STATUS_IGNORE), NULL);
  MPI_Barrier(WORLD);
}

static void layouts(void) {
  MPI_Datatype swapped;
  MPI_Request request;
  MPI_Status status;
  MPI_Type_indexed(2, (int[]){2, 2}, (int[]){2, 0}, MPI_INT, &swapped);
  MPI_Type_commit(&swapped);
  if (rank == 0) {
    MPI_Send(out, 1, swapped, 1, 1, WORLD);
    MPI_Send(out, 2, MPI_DOUBLE_INT, 1, 2, WORLD);
    MPI_Send(out, 3, MPI_INT, 1, 3, WORLD);
    MPI_Type_free(&swapped);
    return;
  }
  show("reordered", MPI_Recv(in, 4, MPI_INT, 0, 1, WORLD, &status), &status);
  show("padded", MPI_Recv(in, 2, MPI_DOUBLE_INT, 0, 2, WORLD, &status), &status);
  MPI_Irecv(in, 1, swapped, 0, 3, WORLD, &request);
  MPI_Type_free(&swapped);
  show("partial", MPI_Wait(&request, &status), &status);
}

static int say_goodbye(MPI_Comm comm, int key, void *value, void *state) {
  (void)comm, (void)key, (void)value, (void)state;
  return MPI_Send(out, 4, MPI_INT, 1, 1, WORLD);
}

static void callback(void) {
  int key;
  MPI_Status status;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, say_goodbye, &key, NULL);
  if (rank == 0) MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  if (rank == 1) show("goodbye", MPI_Recv(in, 9, MPI_INT, 0, 1, WORLD, &status), &status);
}

static void *talk(void *number) {
  int tag = (int)(intptr_t)number, got[8];
  for (int round = 0; round < 10; round++) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Irecv(got, 8, MPI_INT, rank, tag, WORLD, requests);
    MPI_Isend(&round, 1, MPI_INT, rank, tag, WORLD, requests + 1);
    MPI_Waitall(2, requests, statuses);
    CHECK(got[0] == round);
  }
  return NULL;
}

static void threads(void) {
  pthread_t started[4];
  for (intptr_t at = 0; at < 4; at++) pthread_create(&started[at], NULL, talk, (void *)at);
  for (int at = 0; at < 4; at++) pthread_join(started[at], NULL);
  show("threads", MPI_SUCCESS, NULL);
}

static void newer_calls(void) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
  MPI_Request request;
  MPI_Status status;
#if MPI_VERSION < 4 /* Open MPI 5 has MPI_Isendrecv, but no large counts. */
#define MPI_Send_c MPI_Send
#define MPI_Recv_c MPI_Recv
#endif
  if (rank == 0) MPI_Send_c(out, LARGE, MPI_INT, 1, 1, WORLD);
  if (rank == 1) show("large count", MPI_Recv_c(in, LARGE, MPI_INT, 0, 1, WORLD, &status), &status);
  MPI_Isendrecv(out, 4, MPI_INT, 1 - rank, 2, in, 4, MPI_INT, 1 - rank, 2, WORLD, &request);
  show("isendrecv", MPI_Wait(&request, MPI_STATUS_IGNORE), NULL);
  memcpy(in, out, sizeof in);
  MPI_Isendrecv_replace(in, 4, MPI_INT, 1 - rank, 3, 1 - rank, 3, WORLD, &request);
  show("replace", MPI_Wait(&request, MPI_STATUS_IGNORE), NULL);
  MPI_Isendrecv(out, LARGE, MPI_INT, 1 - rank, 4, in, LARGE, MPI_INT, 1 - rank, 4, WORLD, &request);
  show("large isendrecv", MPI_Wait(&request, MPI_STATUS_IGNORE), NULL);
#endif
}

/* Only the call's own communicator returns errors, so nobody else may ask about the type. */
static void junk_type(void) {
  MPI_Comm lenient;
  MPI_Comm_dup(WORLD, &lenient);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
  show("junk", MPI_Send(out, 1, MPI_Type_f2c(54321), 1 - rank, 1, lenient), NULL);
}

static jmp_buf escape;

static void jump_out(MPI_Comm *comm, int *error, ...) { longjmp(escape, 1); }

/* Each round's message follows a send that an error handler left by longjmp. */
static void jumps(void) {
  MPI_Errhandler handler;
  MPI_Status status;
  MPI_Comm_create_errhandler(jump_out, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  for (volatile int tag = 1; tag <= 3; tag++) {
    if (rank == 0 && !setjmp(escape)) MPI_Send(out, 1, MPI_INT, 99, 0, WORLD);
    if (rank == 0) MPI_Send(out, 4, MPI_INT, 1, tag, WORLD);
    if (rank == 1) show("after a jump", MPI_Recv(in, 4, MPI_INT, 0, tag, WORLD, &status), &status);
  }
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {{"truncation", truncation}, {"refusals", refusals},
               {"halves", halves},         {"freed", freed},
               {"layouts", layouts},       {"callback", callback},
               {"threads", threads},       {"newer", newer_calls},
               {"junk_type", junk_type},   {"jumps", jumps}};
  int provided;
  CHECK(argc == 2);
  MPI_Init_thread(NULL, NULL, strcmp(argv[1], "threads") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                  &provided);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (int at = 0; at < 2 * LARGE; at++) out[at] = 100 * (rank + 1) + at;
  for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
    if (strcmp(argv[1], cases[at].name) == 0) cases[at].run();
  }
  MPI_Finalize();
}
