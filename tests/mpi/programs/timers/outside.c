/* Timers before, around and after MPI; with an argument, MPI is never started. */
#include <mpi.h>
#include <mpitap.h>

#include "testing.h"

int main(int argc, char **argv) {
  mpitap_start("whole");
  mpitap_start("before");
  printf("before %f\n", nap(0.03));
  mpitap_stop("before");
  if (argc == 1) {
    MPI_Init(&argc, &argv);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }
  mpitap_start("after");
  printf("after %f\n", nap(0.03));
  mpitap_stop("after");
  mpitap_stop("whole");
  return 0;
}
