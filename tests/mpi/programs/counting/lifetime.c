/* The ways in which a program starts and ends MPI. */
#include <mpi.h>
#include <pthread.h>

#include "scenarios.h"

static char *program;
static int finalize_in_destructor;

static int barrier_on_delete(MPI_Comm comm, int key, void *hang, void *state) {
  MPI_Barrier(MPI_COMM_WORLD);
  if (!hang) return MPI_SUCCESS;
  puts("hanging");
  fflush(stdout);
  for (;;) pause();
}

static void attach_callback(MPI_Comm comm, void *hang) {
  int key;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, barrier_on_delete, &key, NULL);
  MPI_Comm_set_attr(comm, key, hang);
}

static void start(void) {
  MPI_Init(NULL, NULL);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void finish(void) {
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}

static void delete_callbacks(void) {
  MPI_Comm comm;
  start();
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  attach_callback(comm, NULL);
  MPI_Comm_free(&comm);
  attach_callback(MPI_COMM_SELF, NULL);
  finish();
}

static void hang_in_finalize(void) {
  start();
  attach_callback(MPI_COMM_SELF, "hang");
  finish();
}

/* Registered before anything that MPI_Init registers, so it runs after all that. */
static void from_atexit(void) {
  atexit(finish);
  start();
}

__attribute__((destructor)) static void destructor(void) {
  if (finalize_in_destructor) finish();
}

static void from_destructor(void) {
  finalize_in_destructor = 1;
  start();
}

__attribute__((constructor)) static void constructor(void) {
  if (getenv("START_IN_CONSTRUCTOR")) start();
}

static void *whole_life(void *unused) {
  start();
  finish();
  return unused;
}

static void on_a_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, whole_life, NULL);
  pthread_join(thread, NULL);
}

static void asks_before_and_after(void) {
  int flag;
  MPI_Initialized(&flag);
  CHECK(!flag);
  whole_life(NULL);
  MPI_Finalized(&flag);
  CHECK(flag);
}

/* One parent sends 12 bytes to the second of two children, which make a barrier. */
static void spawn(void) {
  MPI_Comm parent, children;
  int rank, data[3] = {0};
  MPI_Init(NULL, NULL);
  MPI_Comm_get_parent(&parent);
  if (parent == MPI_COMM_NULL) {
    MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                   &children, MPI_ERRCODES_IGNORE);
    MPI_Send(data, 3, MPI_INT, 1, 0, children);
    MPI_Comm_disconnect(&children);
  } else {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1) MPI_Recv(data, 3, MPI_INT, 0, 0, parent, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Comm_disconnect(&parent);
  }
  MPI_Finalize();
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {SCENARIO(delete_callbacks),
                                       SCENARIO(hang_in_finalize),
                                       SCENARIO(from_atexit),
                                       SCENARIO(from_destructor),
                                       SCENARIO(finish),
                                       SCENARIO(on_a_thread),
                                       SCENARIO(asks_before_and_after),
                                       SCENARIO(spawn)};
  program = argv[0];
  RUN_SCENARIO(scenarios, argv[1]);
  return 0;
}
