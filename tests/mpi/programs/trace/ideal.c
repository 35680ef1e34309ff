/* Two ranks that spend much of the run in MPI, for one of several reasons. Rank 0 prints the
 * seconds of work that no network could shorten, and those of the run.
 *
 *   pipeline  the ranks work in turn, each on what the other has sent
 *   uneven    both work at once, and now one has more to do, now the other
 *   bulk      they do little but exchange large messages
 *   small     the same with small messages */
#include <mpi.h>

#include "../testing.h"

enum { STEPS = 10, BULK_BYTES = 64 << 20 };

static int rank;

static void pipeline(double *work) {
  for (int step = 0; step < STEPS; step++) {
    int token = 0;
    if (step % 2 == rank) {
      work[step] = nap(0.04);
      MPI_Send(&token, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    } else {
      MPI_Recv(&token, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
  }
}

static void uneven(double *work) {
  for (int step = 0; step < STEPS; step++) {
    work[step] = nap(step % 2 == rank ? 0.04 : 0.02);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static void exchange(double *work, int bytes) {
  static char out[BULK_BYTES], in[BULK_BYTES];
  for (int step = 0; step < STEPS; step++) {
    work[step] = nap(0.003);
    MPI_Sendrecv(out, bytes, MPI_CHAR, 1 - rank, 0, in, bytes, MPI_CHAR, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
}

int main(int argc, char **argv) {
  double work[STEPS] = {0}, ideal = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double start = seconds_now();
  if (!strcmp(argv[1], "pipeline")) pipeline(work);
  if (!strcmp(argv[1], "uneven")) uneven(work);
  if (!strcmp(argv[1], "bulk")) exchange(work, BULK_BYTES);
  if (!strcmp(argv[1], "small")) exchange(work, 8);
  MPI_Allreduce(MPI_IN_PLACE, work, STEPS, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  for (int step = 0; step < STEPS; step++) ideal += work[step];
  if (rank == 0) printf("ideal %f\nseconds %f\n", ideal, seconds_now() - start);
  return MPI_Finalize();
}
