/* Two ranks exchange ROUNDS messages. Then rank 0 waits for one that never comes, and when the file
 * "go" appears, rank 1 ends in the way that the argument names. */
#include <mpi.h>
#include <mpitap.h>
#include <signal.h>
#include <sys/resource.h>

#include "testing.h"

enum { ROUNDS = 5 };

int main(int argc, char **argv) {
  int rank, value = 0;
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  mpitap_start("open");
  for (int round = 0; round < ROUNDS; round++) {
    if (rank == 0) MPI_Send(&value, 1, MPI_INT, 1, round, MPI_COMM_WORLD);
    if (rank == 1) MPI_Recv(&value, 1, MPI_INT, 0, round, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  dprintf(STDOUT_FILENO, "ready\n");
  if (rank == 0) MPI_Recv(&value, 1, MPI_INT, 1, 77, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* stuck */
  while (access("go", F_OK) != 0) nap(0.01);
  if (!strcmp(argv[1], "kill")) raise(SIGKILL);
  if (!strcmp(argv[1], "segv")) raise(SIGSEGV);
  if (!strcmp(argv[1], "term")) raise(SIGTERM);
  if (!strcmp(argv[1], "abort")) MPI_Abort(MPI_COMM_WORLD, 9);
  exit(5);
}
