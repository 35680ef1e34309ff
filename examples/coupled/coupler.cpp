// The coupler of a toy climate model of three programs. It is one rank, and comes last:
//
//   mpif90 -g -O2 ocean.f90    -o ocean      $(pkg-config --cflags --libs mpitap)
//   mpicc  -g -O2 atmosphere.c -o atmosphere $(pkg-config --cflags --libs mpitap)
//   mpicxx -g -O2 coupler.cpp  -o coupler    $(pkg-config --cflags --libs mpitap)
//   mpitap run mpiexec -n 2 ./ocean : -n 2 ./atmosphere : -n 1 ./coupler
//
// Sleeps stand in for the physics, so that the picture is the same on a laptop with few cores.
#include <mpi.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <mpitap.hpp>
#include <numeric>
#include <thread>
#include <vector>

#include "coupling.h"

namespace {

using Field = std::array<double, CELLS>;

void collect(std::vector<Field> &fields) {
  mpitap::Scope scope{"collect"};
  std::vector<MPI_Request> requests(fields.size());
  for (int rank = 0; rank < static_cast<int>(fields.size()); rank++)
    MPI_Irecv(fields[rank].data(), CELLS, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD, &requests[rank]);
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

Field merge(const std::vector<Field> &fields) {
  mpitap::Scope scope{"regrid"};
  Field mean{};
  for (const Field &field : fields) {
    for (int cell = 0; cell < CELLS; cell++) mean[cell] += field[cell] / fields.size();
  }
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return mean;
}

void distribute(const Field &surface, int model_ranks) {
  mpitap::Scope scope{"distribute"};
  for (int rank = 0; rank < model_ranks; rank++)
    MPI_Send(surface.data(), CELLS, MPI_DOUBLE, rank, 0, MPI_COMM_WORLD);
}

}  // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  mpitap_component("coupler");
  int model_ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &model_ranks);
  MPI_Comm own;
  MPI_Comm_split(MPI_COMM_WORLD, COUPLER, 0, &own);
  mpitap_setup_done();

  std::vector<Field> fields(model_ranks);
  Field surface{};
  for (int day = 0; day < DAYS; day++) {
    collect(fields);
    surface = merge(fields);
    distribute(surface, model_ranks);
  }

  std::printf("surface temperature after %d days: %.2f K\n", DAYS,
              std::accumulate(surface.begin(), surface.end(), 0.0) / CELLS);
  MPI_Comm_free(&own);
  MPI_Finalize();
}
