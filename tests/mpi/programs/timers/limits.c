/* Uses more names of one kind than mpitap keeps, and then a timer. */
#include <mpi.h>
#include <mpitap.h>

#include "scenarios.h"

static const char *numbered(int number) {
  static char name[32];
  snprintf(name, sizeof name, "patch %d", number);
  return name;
}

static void communicators(void) {
  for (int number = 0; number < 20000; number++) {
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    MPI_Comm_set_name(comm, numbered(number));
    MPI_Comm_free(&comm);
  }
}

static void marks(void) {
  for (int number = 0; number < 20000; number++) mpitap_mark(numbered(number));
}

static void pcontrol_names(void) {
  for (int number = 0; number < 100000; number++) {
    MPI_Pcontrol(1, numbered(number));
    MPI_Pcontrol(-1, numbered(number));
  }
}

int main(int argc, char **argv) {
  static const scenario all[] = {SCENARIO(communicators), SCENARIO(marks),
                                 SCENARIO(pcontrol_names)};
  MPI_Init(&argc, &argv);
  RUN_SCENARIO(all, argv[1]);
  mpitap_start("solve");
  mpitap_stop("solve");
  MPI_Finalize();
}
