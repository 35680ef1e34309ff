/* Uses a timer, and forks before MPI has started. Its argument says who then becomes the rank. */
#include <mpi.h>
#include <mpitap.h>
#include <sys/wait.h>

#include "testing.h"

static void be_a_rank(void) {
  MPI_Init(NULL, NULL);
  mpitap_start("solve");
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("solve");
  MPI_Finalize();
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  mpitap_start("launch");
  mpitap_stop("launch");
  int status;
  pid_t parent = getpid(), child = fork();
  if (child == 0 && strcmp(argv[1], "parent") == 0) {
    mpitap_start("helper");
    mpitap_stop("helper");
    return 0;
  }
  if (child == 0) {
    while (strcmp(argv[1], "orphan") == 0 && getppid() == parent) nap(0.01);
    be_a_rank();
    return 0;
  }
  if (strcmp(argv[1], "orphan") != 0) CHECK(wait(&status) == child && status == 0);
  if (strcmp(argv[1], "parent") == 0) be_a_rank();
}
