/* Its arguments are pairs for mpitap_set, of which those after "init" follow MPI_Init. */
#include <mpi.h>
#include <mpitap.h>

#include "testing.h"

int main(int argc, char **argv) {
  int next = 1;
  for (; next < argc && strcmp(argv[next], "init") != 0; next += 2)
    mpitap_set(argv[next], argv[next + 1]);
  MPI_Init(NULL, NULL);
  for (next++; next < argc; next += 2) mpitap_set(argv[next], argv[next + 1]);
  mpitap_timer_id fine = mpitap_timer("fine", 3);
  mpitap_start_id(fine);
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop_id(fine);
  MPI_Finalize();
  return 0;
}
