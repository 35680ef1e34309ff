/* Three barriers in the region "steps". */
#include <mpi.h>
#include <mpitap.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  mpitap_start("steps");
  for (int step = 0; step < 3; step++) MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("steps");
  return MPI_Finalize();
}
