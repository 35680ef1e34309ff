/* steps MARKS COUNT LONG_STEP [SECONDS]: empty steps, in one of which the last rank sleeps. MARKS
 * is "call", "model_time", "both" or "region". Each step is a region in any case. */
#include <mpi.h>
#include <mpitap.h>

#include "testing.h"

static void mark_step(const char *marks, long step) {
  if (!strcmp(marks, "model_time") || !strcmp(marks, "both"))
    mpitap_model_time(60.0 * (double)step);
  if (!strcmp(marks, "call") || !strcmp(marks, "both")) mpitap_step();
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  long count = strtol(argv[2], NULL, 10), long_step = strtol(argv[3], NULL, 10);
  double loop_start = 0, longest_barrier = 0, long_step_seconds = 0;
  for (long step = 1; step <= count; step++) {
    double start = seconds_now();
    mark_step(argv[1], step);
    mpitap_start("step");
    if (step == 1) loop_start = seconds_now();
    if (step == long_step && rank == ranks - 1) {
      printf("stalling 1\n");
      fflush(stdout);
      printf("stall %f\n", nap(argc > 4 ? strtod(argv[4], NULL) : 0.25));
    }
    double entered = seconds_now();
    MPI_Barrier(MPI_COMM_WORLD);
    if (seconds_now() - entered > longest_barrier) longest_barrier = seconds_now() - entered;
    mpitap_stop("step");
    if (step == long_step) long_step_seconds = seconds_now() - start;
  }
  printf("loop %f\nbarrier %f\nlong_step %f\n", seconds_now() - loop_start, longest_barrier,
         long_step_seconds);
  return MPI_Finalize();
}
