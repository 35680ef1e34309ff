/* ring SECONDS [hang]: every rank sleeps that long in step/solve, and rank 0 for 0.2 s more in
 * step/late. Then rank r sends 1000 (r + 1) bytes to the next, 3 - r times. Each prints bounds on
 * the time of step/solve. With `hang`, the last rank then sleeps, and the others wait for it. */
#include <mpi.h>
#include <mpitap.h>

#include "testing.h"

static void pass_on(int rank, int size) {
  static char out[3000], in[3000];
  int before = (rank + size - 1) % size;
  MPI_Request sends[3];
  for (int i = 0; i < 3 - rank; i++)
    MPI_Isend(out, 1000 * (rank + 1), MPI_BYTE, (rank + 1) % size, 0, MPI_COMM_WORLD, &sends[i]);
  for (int i = 0; i < 3 - before; i++) /* </script><i>source */
    MPI_Recv(in, sizeof in, MPI_BYTE, before, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  for (int i = 0; i < 3 - rank; i++) MPI_Wait(&sends[i], MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  CHECK(size <= 3 && argc > 1);

  mpitap_start("step");
  double start = seconds_now();
  mpitap_start("solve");
  double slept = nap(strtod(argv[1], NULL));
  mpitap_stop("solve");
  double around = seconds_now() - start;
  mpitap_start("late");
  if (rank == 0) nap(0.2);
  mpitap_stop("late");
  mpitap_start("</script><b>x");
  pass_on(rank, size);
  mpitap_stop("</script><b>x");
  mpitap_stop("step");

  printf("slept %.6f within %.6f\n", slept, around);
  fflush(stdout);
  if (argc > 2 && rank == size - 1) nap(100);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return 0;
}
