/* steps COUNT [hang]: after a set-up with one exchange, each rank makes COUNT steps. A step is a
 * region of level 1 that holds one of level 2, in which the rank exchanges a message with its
 * neighbours. Then rank 0 polls, and all meet in a few collectives; or with "hang", all block. */
#include <mpi.h>
#include <mpitap.h>

#include "../testing.h"

enum { FAILED_POLLS = 500 };

static int rank, ranks;

static void exchange(int tag) {
  double out = 0, in;
  MPI_Sendrecv(&out, 1, MPI_DOUBLE, (rank + 1) % ranks, tag, &in, 1, MPI_DOUBLE,
               (rank + ranks - 1) % ranks, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Polls in vain twice: back to back, and with work in between. */
static void poll(void) {
  int found;
  for (int count = 0; count < FAILED_POLLS; count++)
    MPI_Iprobe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE); /* back to back */
  mpitap_mark("a \"mark\"\nwith\xff odd text");
  for (int count = 0; count < 3; count++) {
    MPI_Iprobe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE); /* amid work */
    if (count < 2) nap(0.05);
  }
}

static void meet(void) {
  int value = 0, sum;
  MPI_Request request;
  MPI_Ibcast(&value, 1, MPI_INT, ranks - 1, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  mpitap_timer_id step = mpitap_timer("step", 1), halo = mpitap_timer("halo", 2);
  mpitap_start("whole");
  exchange(1);
  mpitap_setup_done();
  for (int count = atoi(argv[1]); count > 0; count--) {
    mpitap_start_id(step);
    mpitap_start_id(halo);
    exchange(1);
    mpitap_stop_id(halo);
    mpitap_stop_id(step);
  }
  if (argc > 2) MPI_Recv(&argc, 1, MPI_INT, MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (rank == 0) poll();
  meet();
  mpitap_stop("whole");
  MPI_Finalize();
}
