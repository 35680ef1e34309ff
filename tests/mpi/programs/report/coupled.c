/* A coupled model that sleeps for its work, and prints how long each rank really did, and the
 * least and the most that it was in MPI.
 *
 *   coupled YEAR receive|wait|collective
 *
 * Ranks 0 and 1 are a slow atmosphere, rank 2 an ocean that waits for them in the way given,
 * and any rank 3 a server that idles until the end. The model starts at YEAR. */
#include <mpi.h>
#include <mpitap.h>

#include "stopwatch.h"
#include "testing.h"

enum { STEPS = 2, OCEAN = 2, SERVER = 3 };

static void exchange(const char *how, int rank) {
  int value = 0;
  MPI_Request request;
  if (!strcmp(how, "collective")) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  } else if (rank != OCEAN) {
    MPI_Send(&value, 1, MPI_INT, OCEAN, 0, MPI_COMM_WORLD);
  } else if (!strcmp(how, "receive")) {
    for (int i = 0; i < 2; i++)
      MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    for (int i = 0; i < 2; i++) {
      MPI_Irecv(&value, 1, MPI_INT, i, 0, MPI_COMM_WORLD, &request);
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
  }
}

static void run_model(int rank, double origin, const char *how) {
  double setup = nap(0.1), work = 0, exchanging = 0;
  mpitap_setup_done();
  double began = seconds_now();
  mpitap_model_time(origin);
  for (int step = 1; step <= STEPS; step++) {
    mpitap_start("work");
    work += nap(rank == OCEAN ? 0.1 : 0.4);
    mpitap_stop("work");
    double start = seconds_now();
    exchange(how, rank);
    exchanging += seconds_now() - start;
    mpitap_model_time(origin + step * 86400.0);
  }
  printf("%d %f %f %f %f %f\n", rank, setup, work, seconds_now() - began, stopwatch_seconds(),
         exchanging);
}

int main(int argc, char **argv) {
  int rank, size, value = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (rank == SERVER)
    MPI_Recv(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  else
    run_model(rank, strtod(argv[1], NULL) * 365 * 86400, argv[2]);
  if (rank == 0 && size > SERVER) MPI_Send(&value, 1, MPI_INT, SERVER, 1, MPI_COMM_WORLD);
  return MPI_Finalize();
}
