// Computes for 0.4 s in a method, and for 0.2 s in a template on another thread.
#include <mpi.h>

#include <thread>

#include "burn.h"

namespace ocean {

struct Grid {
  double seconds;
  APART void advect() const { BURN(seconds); }
};

template <typename Real>
APART void mix(Real seconds) {
  BURN(seconds);
}

}  // namespace ocean

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  std::thread other(ocean::mix<double>, 0.2);
  ocean::Grid{0.4}.advect();
  other.join();
  MPI_Finalize();
}
