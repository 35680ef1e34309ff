/* Makes as many barriers as its argument says. As a library, it is one function. */
#include <mpi.h>

#include "testing.h"

int barriers(int count) {
  MPI_Init(NULL, NULL);
  for (int i = 0; i < count; i++) MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}

int main(int argc, char **argv) { return barriers(atoi(argv[1])); }
