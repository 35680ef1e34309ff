/* An MPI of one process, such as serial builds of solvers bring. It has handles of its own. */
#include <stdlib.h>

static int running;

static int check(int comm) {
  if (comm != 91) abort();
  return 0;
}

int MPI_Init(int *argc, char ***argv) { return (void)argc, (void)argv, running = 1, 0; }
int MPI_Initialized(int *flag) { return *flag = running, 0; }
int MPI_Comm_size(int comm, int *size) { return *size = 1, check(comm); }
int MPI_Barrier(int comm) { return check(comm); }
int MPI_Finalize(void) { return 0; }
