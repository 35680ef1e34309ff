/* Four threads on each of two ranks. In every round, each thread posts a receive and leaves it
 * to the next thread to complete. Thread t sends t + 1 bytes, in a type that it makes and frees. */
#include <mpi.h>
#include <pthread.h>

#include "testing.h"

enum { THREADS = 4, ROUNDS = 5, BATCH = 100 };

static int rank;
static MPI_Comm comms[THREADS];
static MPI_Request receives[THREADS][BATCH];
static char out[THREADS], in[THREADS][BATCH][16];
static pthread_barrier_t all_threads;

static void exchange(int thread, int peer) {
  MPI_Request sends[BATCH];
  for (int i = 0; i < BATCH; i++) {
    MPI_Datatype type;
    MPI_Irecv(in[thread][i], 16, MPI_BYTE, peer, i, comms[thread], &receives[thread][i]);
    MPI_Type_contiguous(thread + 1, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Isend(out, 1, type, peer, i, comms[thread], &sends[i]);
    MPI_Type_free(&type);
  }
  MPI_Waitall(BATCH, sends, MPI_STATUSES_IGNORE);
}

static void *run_thread(void *argument) {
  int thread = (int)(size_t)argument;
  for (int round = 0; round < ROUNDS; round++) {
    exchange(thread, 1 - rank);
    pthread_barrier_wait(&all_threads);
    for (int i = 0; i < BATCH; i++)
      MPI_Wait(&receives[(thread + 1) % THREADS][i], MPI_STATUS_IGNORE);
    pthread_barrier_wait(&all_threads);
  }
  /* No barrier here: handles go from one thread's wait straight to another's receive. */
  for (int i = 0; i < 5000; i++) {
    MPI_Irecv(in[thread][0], 16, MPI_BYTE, rank, 0, comms[thread], receives[thread]);
    MPI_Send(out, thread + 1, MPI_BYTE, rank, 0, comms[thread]);
    MPI_Wait(receives[thread], MPI_STATUS_IGNORE);
  }
  return NULL;
}

int main(void) {
  int provided;
  pthread_t threads[THREADS];
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  CHECK(provided == MPI_THREAD_MULTIPLE);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int t = 0; t < THREADS; t++) MPI_Comm_dup(MPI_COMM_WORLD, &comms[t]);
  pthread_barrier_init(&all_threads, NULL, THREADS);
  for (size_t t = 0; t < THREADS; t++) pthread_create(&threads[t], NULL, run_thread, (void *)t);
  for (int t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
  MPI_Finalize();
  return 0;
}
