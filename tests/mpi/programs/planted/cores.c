/* Even work, which only a bad placement slows down, and work that one rank has more of. */
#include "planted/planted.h"

/* Each rank computes, and passes a message on that is too large to be sent ahead. */
static void ring(void) {
  static char out[1 << 17], in[1 << 17];
  for (int step = 0; step < 10; step++) {
    COMPUTE(0.015);
    int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
    if (rank % 2 == 0) MPI_Send(out, sizeof out, MPI_CHAR, next, 0, MPI_COMM_WORLD);
    MPI_Recv(in, sizeof in, MPI_CHAR, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank % 2 == 1) MPI_Send(out, sizeof out, MPI_CHAR, next, 0, MPI_COMM_WORLD);
  }
}

/* Each step's work is shorter than a turn on a shared core. */
static void short_steps(void) {
  for (int step = 0; step < 150; step++) {
    COMPUTE(0.001);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static void two_threads(void) {
  for (int step = 0; step < 20; step++) {
#pragma omp parallel num_threads(2)
    COMPUTE(0.015);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static void convection(double seconds) { COMPUTE(seconds); }
static void advection(void) { COMPUTE(0.1); }

static void uneven_routine(void) {
  advection();
  convection(cured ? 0.4 / ranks : rank == 0 ? 0.4 : 0);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void uneven_sleep(void) {
  nap(cured ? 0.4 / ranks : rank == 0 ? 0.4 : 0);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  static const scenario table[] = {SCENARIO(ring), SCENARIO(short_steps), SCENARIO(two_threads),
                                   SCENARIO(uneven_routine), SCENARIO(uneven_sleep)};
  return RUN_PLANTED(table);
}
