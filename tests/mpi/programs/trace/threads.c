/* Each of several threads on rank 0 sends to a thread on rank 1: first with a tag of its own, then
 * all with one tag. Each message has a size of its own. */
#include <mpi.h>
#include <pthread.h>
#include <stdint.h>

#include "../testing.h"

enum { THREADS = 3, EACH = 40, SHARED_TAG = THREADS, LARGEST = 2 * THREADS * EACH };

static int rank;

static void *talk(void *argument) {
  int thread = (int)(intptr_t)argument;
  char buffer[LARGEST] = {0};
  for (int count = 0; count < 2 * EACH; count++) {
    int tag = count < EACH ? thread : SHARED_TAG;
    if (rank == 0)
      MPI_Send(buffer, 1 + count * THREADS + thread, MPI_CHAR, 1, tag, MPI_COMM_WORLD);
    else
      MPI_Recv(buffer, LARGEST, MPI_CHAR, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return NULL;
}

int main(int argc, char **argv) {
  int provided;
  pthread_t threads[THREADS];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  CHECK(provided == MPI_THREAD_MULTIPLE);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (intptr_t thread = 0; thread < THREADS; thread++)
    CHECK(pthread_create(&threads[thread], NULL, talk, (void *)thread) == 0);
  for (int thread = 0; thread < THREADS; thread++) pthread_join(threads[thread], NULL);
  MPI_Finalize();
}
