/* Each rank prints the variables that its arguments name. With SPAWN set, it also starts a child
 * job; with EXIT_WITH, that is its exit status. */
#include <mpi.h>

#include "testing.h"

int main(int argc, char **argv) {
  int rank;
  MPI_Comm relative;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_get_parent(&relative);
  for (int i = 1; i < argc; i++)
    dprintf(STDOUT_FILENO, "%d %s=%s\n", rank, argv[i], getenv(argv[i]) ? getenv(argv[i]) : "");
  if (relative == MPI_COMM_NULL && getenv("SPAWN"))
    MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &relative,
                   MPI_ERRCODES_IGNORE);
  if (relative != MPI_COMM_NULL) MPI_Comm_disconnect(&relative);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return getenv("EXIT_WITH") ? atoi(getenv("EXIT_WITH")) : 0;
}
