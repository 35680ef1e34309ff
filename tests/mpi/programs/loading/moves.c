/* Changes its directory and its locale after MPI_Init, as models do, and prints a half. */
#include <locale.h>
#include <mpi.h>
#include <mpitap.h>

#include "testing.h"

int main(void) {
  CHECK(setlocale(LC_ALL, ""));
  mpitap_set("flush", "0.5");
  MPI_Init(NULL, NULL);
  CHECK(chdir("/") == 0);
  mpitap_start("half");
  nap(0.01);
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("half");
  printf("%.1f\n", 0.5);
  MPI_Finalize();
  return 0;
}
