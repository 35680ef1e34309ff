/* Long runs of failed polls on one rank, and local calls to skip. */
#include <mpi.h>
#include <stdint.h>

#include "scenarios.h"

enum { POLLS = 300000, ROUNDS = 10 };

static double thread_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Each round ends with a poll that succeeds, after a number of failures that varies. */
static void poll_with(int steps, int polls, double pause) {
  static volatile uint64_t work = 1;
  double began = seconds_now(), cpu = thread_seconds(), slept = 0;
  for (int round = 0, data[3] = {0}, done; round < ROUNDS; round++) {
    MPI_Request request;
    MPI_Irecv(data, 2, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
    for (int left = polls + round; left >= 0; left--) {
      for (int step = 0; step < steps; step++) work = work * work / (work | 3) + 12345;
      if (left == polls / 2 && pause > 0) slept += nap(pause);
      if (left == 0) PMPI_Send(data + 2, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      CHECK(done == (left == 0));
    }
  }
  printf("awake %.9f\ncpu %.9f\n", seconds_now() - began - slept, thread_seconds() - cpu);
}

static void waits(void) { poll_with(0, POLLS, 0); }
static void waits_and_sleeps(void) { poll_with(0, POLLS / 10, 0.03); }
static void works(void) { poll_with(50, POLLS / 10, 0); }

static void local_calls(void) {
  for (int round = 0, rank; round < 300000; round++) {
    MPI_Datatype type;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_commit(&type);
    if (round < 3)
      MPI_Sendrecv_replace((int[2]){0}, 1, type, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
  }
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {SCENARIO(waits), SCENARIO(waits_and_sleeps), SCENARIO(works),
                                       SCENARIO(local_calls)};
  MPI_Init(&argc, &argv);
  RUN_SCENARIO(scenarios, argv[1]);
  return MPI_Finalize();
}
