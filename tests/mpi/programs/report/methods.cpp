// Some of these methods are inlined, some copied into the program, and some in MPI's library.
#include <mpi.h>

int main(int argc, char **argv) {
  MPI::Init(argc, argv);
  int rank = MPI::COMM_WORLD.Get_rank();
  MPI::Intracomm copy = MPI::COMM_WORLD.Dup();
  copy.Bcast(&rank, 1, MPI::INT, 0);
  copy.Free();
  MPI::Finalize();
  return rank;
}
