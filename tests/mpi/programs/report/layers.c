/* Hides MPI behind two layers of its own, which the optimiser may inline. */
#include <mpi.h>

static int failures;

static inline void lowest(void) { failures += MPI_Barrier(MPI_COMM_WORLD); /* in lowest */ }

static inline void middle(void) {
  lowest(); /* in middle */
  failures *= 2;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  middle();                             /* once */
  for (int i = 0; i < 2; i++) middle(); /* twice */
  MPI_Finalize();
  return failures;
}
