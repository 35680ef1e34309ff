/* Rank 0 sends to rank 1 for far longer than a small trace can hold. Within 1,000 steps, each
 * message has a size of its own.
 *
 *   flight BUSY_RANK [hang] [new_tags] [threads]
 *
 * BUSY_RANK also sets marks, and so overwrites its trace sooner. */
#include <mpi.h>
#include <mpitap.h>
#include <pthread.h>
#include <stdbool.h>

#include "../testing.h"

enum { STEPS = 6000, SIZES = 1000, LARGEST = 4 * SIZES, LONG_TAG = 2 * STEPS, NEVER_TAG };

static int rank, busy_rank;
static bool new_tags;
static MPI_Comm pair;
static char data[LARGEST];

/* The first message of a step goes to a wildcard that was posted in the step before. The second has
 * the same tag, and is taken by a receive that is posted later but ends earlier. */
static void *exchange(void *first_size) {
  char early[LARGEST], late[LARGEST];
  int base = *(int *)first_size;
  MPI_Request ahead, cancelled;
  if (rank == 1) MPI_Irecv(early, LARGEST, MPI_CHAR, MPI_ANY_SOURCE, base, pair, &ahead);
  for (int step = 0; step < STEPS; step++) {
    int size = base * 2 * SIZES + 2 * (step % SIZES) + 1, tag = new_tags ? step : base;
    mpitap_start("step");
    for (int mark = 0; rank == busy_rank && mark < 10; mark++) mpitap_mark("busy");
    if (rank == 0) {
      MPI_Send(data, size, MPI_CHAR, 1, tag, pair);
      MPI_Send(data, size + 1, MPI_CHAR, 1, tag, pair);
    } else {
      MPI_Recv(late, LARGEST, MPI_CHAR, 0, tag, pair, MPI_STATUS_IGNORE);
      MPI_Wait(&ahead, MPI_STATUS_IGNORE);
      MPI_Irecv(late, 1, MPI_CHAR, 0, NEVER_TAG, pair, &cancelled);
      if (step + 1 < STEPS)
        MPI_Irecv(early, LARGEST, MPI_CHAR, MPI_ANY_SOURCE, tag + new_tags, pair, &ahead);
      MPI_Cancel(&cancelled);
      MPI_Wait(&cancelled, MPI_STATUS_IGNORE);
    }
    mpitap_stop("step");
  }
  return NULL;
}

static bool is_given(char **words, const char *wanted) {
  while (*words && strcmp(*words, wanted) != 0) words++;
  return *words;
}

int main(int argc, char **argv) {
  int provided, bases[] = {0, 1}, threads = is_given(argv, "threads");
  char last[2];
  MPI_Request from_the_start;
  pthread_t other;
  MPI_Init_thread(&argc, &argv, threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  busy_rank = atoi(argv[1]);
  new_tags = is_given(argv, "new_tags");
  MPI_Comm_dup(MPI_COMM_WORLD, &pair);
  MPI_Comm_set_name(pair, "pair");
  mpitap_start("run");
  if (rank == 1) MPI_Irecv(last, 0, MPI_CHAR, 0, LONG_TAG, pair, &from_the_start);
  if (rank == 0) nap(0.3); /* a wait that is overwritten */
  MPI_Barrier(pair);
  if (threads) CHECK(pthread_create(&other, NULL, exchange, &bases[1]) == 0);
  exchange(&bases[0]);
  if (threads) pthread_join(other, NULL);
  if (rank == 0) MPI_Send(data, 0, MPI_CHAR, 1, LONG_TAG, pair);
  if (rank == 1) MPI_Wait(&from_the_start, MPI_STATUS_IGNORE);
  MPI_Barrier(pair); /* in step */
  if (rank == 0) nap(0.1);
  MPI_Barrier(pair); /* a wait that is kept */
  puts("done");
  fflush(stdout);
  if (is_given(argv, "hang"))
    MPI_Recv(last, 1, MPI_CHAR, 1 - rank, NEVER_TAG, pair, MPI_STATUS_IGNORE);
  mpitap_stop("run");
  return MPI_Finalize();
}
