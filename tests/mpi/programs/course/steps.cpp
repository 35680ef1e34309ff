#include <mpi.h>

#include <mpitap.hpp>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  for (int step = 1; step <= 12; step++) mpitap_step();
  return MPI_Finalize();
}
