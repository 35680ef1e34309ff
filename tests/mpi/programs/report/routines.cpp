// Calls MPI from a method in a namespace, and from a lambda.
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>

namespace sea {
struct Ice {
  int drift(int steps) const;
};

__attribute__((noinline)) int Ice::drift(int steps) const {
  return steps + MPI_Barrier(MPI_COMM_WORLD);
}
}  // namespace sea

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  auto share = [&] { return MPI_Bcast(&argc, 1, MPI_INT, 0, MPI_COMM_WORLD); };
  int failed = sea::Ice().drift(share());
  MPI_Finalize();
  return failed;
}
