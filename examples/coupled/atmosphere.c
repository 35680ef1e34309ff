/* The atmosphere of the coupled model; coupler.cpp tells how to run it. It is the slowest
 * component, and its first rank, which has the daylight, is slower still. */
#include <mpi.h>
#include <mpitap.h>
#include <unistd.h>

#include "coupling.h"

static void work(int milliseconds) { usleep(1000 * milliseconds); }

static void dynamics(double *air, MPI_Comm own) {
  mpitap_start("dynamics");
  work(60);
  double warmest = air[0];
  MPI_Allreduce(MPI_IN_PLACE, &warmest, 1, MPI_DOUBLE, MPI_MAX, own);
  for (int cell = 0; cell < CELLS; cell++) air[cell] += (warmest - air[cell]) / 10;
  mpitap_stop("dynamics");
}

static void physics(double *air, int daylight) {
  mpitap_start("physics");
  mpitap_start("radiation");
  work(daylight ? 80 : 20);
  for (int cell = 0; cell < CELLS; cell++) air[cell] += daylight ? 0.5 : -0.25;
  mpitap_stop("radiation");
  mpitap_start("clouds");
  work(30);
  mpitap_stop("clouds");
  mpitap_stop("physics");
}

static void couple(double *air, int coupler) {
  mpitap_start("coupling");
  MPI_Send(air, CELLS, MPI_DOUBLE, coupler, 0, MPI_COMM_WORLD);
  MPI_Recv(air, CELLS, MPI_DOUBLE, coupler, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  mpitap_stop("coupling");
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  mpitap_component("atmosphere");
  int rank, world_size;
  MPI_Comm own;
  MPI_Comm_split(MPI_COMM_WORLD, ATMOSPHERE, 0, &own);
  MPI_Comm_rank(own, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &world_size);
  static double air[CELLS];
  for (int cell = 0; cell < CELLS; cell++) air[cell] = 280;
  mpitap_setup_done();

  mpitap_model_time(0);
  for (int day = 1; day <= DAYS; day++) {
    dynamics(air, own);
    physics(air, rank == 0);
    couple(air, world_size - 1);
    mpitap_model_time((double)day * SECONDS_PER_DAY);
  }

  MPI_Comm_free(&own);
  MPI_Finalize();
}
