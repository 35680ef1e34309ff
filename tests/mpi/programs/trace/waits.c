/* Three ranks make each other wait, in each of the five ways. Every rank prints between which
 * two times it entered each call, by the clock that all share. With the argument "balanced", all
 * arrive everywhere together instead. */
#include <mpi.h>
#include <mpitap.h>

#include "stopwatch.h"
#include "testing.h"

static int rank, value, result;
static const char *open_step;
static double arrived;

static void print_step(void) {
  if (!open_step) return;
  double entered = stopwatch_entered(); /* earlier, if this rank had no call in the step */
  printf("%s %d %.9f %.9f\n", open_step, rank, arrived, entered > arrived ? entered : arrived);
}

/* Starts a step, and comes to its call after this rank's share of `delays`, in units of 40 ms. */
static void arrive(const char *step, const int delays[3]) {
  print_step();
  double start = seconds_now() + 0.03;
  PMPI_Allreduce(MPI_IN_PLACE, &start, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  double left = start + 0.04 * delays[rank] - seconds_now();
  if (left > 0) nap(left);
  open_step = step;
  arrived = seconds_now();
}

static void point_to_point(void) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  arrive("receive", (int[]){0, 0, 4});
  if (rank == 0) MPI_Recv(&value, 1, MPI_INT, 2, 0, MPI_COMM_WORLD, statuses); /* waits: receive */
  if (rank == 2) MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);           /* late: receive */

  if (rank == 0) MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) MPI_Irecv(&result, 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[1]);
  arrive("waitall", (int[]){0, 5, 2});
  if (rank == 0) MPI_Waitall(2, requests, statuses);                 /* waits: waitall */
  if (rank != 0) MPI_Send(&value, 1, MPI_INT, 0, 1, MPI_COMM_WORLD); /* late: waitall */

  arrive("ssend", (int[]){0, 0, 3});
  if (rank == 1) MPI_Ssend(&value, 1, MPI_INT, 2, 2, MPI_COMM_WORLD);          /* waits: ssend */
  if (rank == 2) MPI_Recv(&value, 1, MPI_INT, 1, 2, MPI_COMM_WORLD, statuses); /* late: ssend */
}

static void collectives(MPI_Comm reversed) {
  arrive("allreduce", (int[]){0, 4, 1});
  MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* both: allreduce */
  arrive("bcast", (int[]){0, 1, 4});
  MPI_Bcast(&value, 1, MPI_INT, 0, reversed); /* both: bcast */
  arrive("reduce", (int[]){4, 0, 1});
  MPI_Reduce(&value, &result, 1, MPI_INT, MPI_SUM, 1, MPI_COMM_WORLD); /* both: reduce */
}

int main(int argc, char **argv) {
  static char buffer[4096];
  setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (argc > 1) {
    for (int step = 0; step < 2; step++) {
      arrive(step ? "second" : "first", (int[]){8, 8, 8});
      MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
  } else {
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
    mpitap_start("exchange");
    point_to_point();
    mpitap_stop("exchange");
    collectives(reversed);
  }
  print_step();
  fflush(stdout);
  MPI_Finalize();
}
