/* What the programs with a planted fault share. Each takes the fault's name, and after it "cured"
 * to run the same work without the fault. Rank 0 prints how long the run took. */
#ifndef MPITAP_TESTS_PLANTED_H
#define MPITAP_TESTS_PLANTED_H

#include <mpi.h>
#include <stdbool.h>

#include "scenarios.h"

static int rank, ranks;
static bool cured;

static inline double cpu_seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Uses this much CPU time, however long the thread waits for a CPU. As a macro, it leaves its
 * samples in the caller. */
#define COMPUTE(seconds)                                                     \
  for (double end = cpu_seconds_now() + (seconds); cpu_seconds_now() < end;) \
    for (volatile int spin = 0; spin < 20000; spin++) continue

static inline int run_planted(const scenario *table, size_t count, int argc, char **argv) {
  int provided;
  CHECK(argc > 1);
  cured = argc > 2 && strcmp(argv[2], "cured") == 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double start = seconds_now();
  run_scenario(table, count, argv[1]);
  if (rank == 0) printf("seconds %f\n", seconds_now() - start);
  return MPI_Finalize();
}

#define RUN_PLANTED(table) run_planted(table, sizeof(table) / sizeof *(table), argc, argv)

#endif
