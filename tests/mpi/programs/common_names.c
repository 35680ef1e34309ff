/* Defines functions with names that mpitap's own source uses too. */
#include <mpi.h>
#include <stdio.h>

int map_get(void) { return 7; }

void say(int number) { printf("said %d\n", number); }

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Barrier(MPI_COMM_WORLD);
  say(map_get());
  return MPI_Finalize();
}
