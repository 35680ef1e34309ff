/* Fills a trace of 600 KB or more on each rank, without a message. */
#include <mpi.h>
#include <mpitap.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int pass = 0; pass < 100000; pass++) {
    mpitap_start("pass");
    mpitap_stop("pass");
  }
  MPI_Finalize();
}
