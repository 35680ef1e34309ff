/* The samples, the use of its core, the intervals and the steps of a simulated rank. */
#ifndef MPITAP_TESTS_BENCHMARK_SIMULATOR_COURSE_H
#define MPITAP_TESTS_BENCHMARK_SIMULATOR_COURSE_H

#include <stdint.h>

/* A rank that spends the same share of each moment in MPI. */
typedef struct steady_rank {
  int local_rank, local_ranks;
  uint32_t steps, regions;
  double seconds, mpi_seconds, ticks_a_second;
} steady_rank;

void simulate_course(const steady_rank *rank);

#endif
