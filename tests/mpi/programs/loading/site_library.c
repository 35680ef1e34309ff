/* With -DOTHER, the same code from another line. */
#include <mpi.h>

int from_library(void) {
#ifndef OTHER
  return MPI_Barrier(MPI_COMM_WORLD) != MPI_SUCCESS; /* in the library */
#else
  return MPI_Barrier(MPI_COMM_WORLD) != MPI_SUCCESS; /* in the other library */
#endif
}
