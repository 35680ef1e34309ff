/* One MPI call from the program, one inlined into it, and one from site_library.c. */
#include <mpi.h>
#include <stddef.h>

int from_library(void);

static inline __attribute__((always_inline)) void inlined(int *value) {
  MPI_Bcast(value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* inlined */
}

int main(void) {
  int value = 0;
  MPI_Init(NULL, NULL);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* in the program */
  inlined(&value);
  value = from_library();
  MPI_Finalize();
  return value;
}
