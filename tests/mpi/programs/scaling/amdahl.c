/* A program with a known serial part. It sleeps for its work, and prints how long it really took.
 *
 *   amdahl SOLVE OUTPUT
 *
 * The ranks share SOLVE seconds, and rank 0 alone then takes OUTPUT seconds. */
#include <mpi.h>
#include <mpitap.h>

#include "testing.h"

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  double began = seconds_now();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  mpitap_start("step");
  mpitap_start("solve");
  nap(strtod(argv[1], NULL) / size);
  mpitap_stop("solve");
  mpitap_start("output");
  if (rank == 0) nap(strtod(argv[2], NULL));
  mpitap_stop("output");
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("step");
  printf("%f\n", seconds_now() - began);
  return MPI_Finalize();
}
