/* A library for host.c. Each call of work() makes five barriers; the first starts MPI, unless that
 * is running, and call number LAST ends it. With -DSERIAL it expects serial_stubs.c. */
#include <stdio.h>

#ifdef SERIAL
enum { MPI_COMM_WORLD = 91 };
int MPI_Init(int *argc, char ***argv), MPI_Initialized(int *flag), MPI_Finalize(void);
int MPI_Comm_size(int comm, int *size), MPI_Barrier(int comm);
#else
#include <mpi.h>
#endif

#ifndef LAST
#define LAST 1
#endif

void ask(void) {
  int running;
  MPI_Initialized(&running);
}

void work(void) {
  static int calls, started_here;
  int running, size;
  MPI_Initialized(&running);
  if (!running) started_here = MPI_Init(NULL, NULL) == 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int left = 5; left > 0; left--) MPI_Barrier(MPI_COMM_WORLD);
  printf("worked on %d\n", size);
  fflush(stdout);
  if (++calls == LAST && started_here) MPI_Finalize();
}

#ifdef EARLY
__attribute__((constructor)) static void work_at_once(void) { work(); }
#endif

#ifdef PROGRAM
int main(void) { work(); }
#endif
