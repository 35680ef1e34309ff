/* Children that use timers and exit in every way, between two barriers. With an argument, the
 * parent then waits to be looked at. */
#include <mpi.h>
#include <mpitap.h>
#include <sys/wait.h>

#include "testing.h"

static void fork_and_wait(void (*leave)(int)) {
  int status, flag;
  pid_t child = fork();
  if (child == 0) {
    mpitap_stop("parent");
    for (int i = 0; i < 1000; i++) {
      mpitap_start("child");
      MPI_Initialized(&flag);
      mpitap_stop("child");
    }
    MPI_Pcontrol(2);
    MPI_Pcontrol(0);
    leave(0);
  }
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  mpitap_start("parent");
  MPI_Barrier(MPI_COMM_WORLD);
  fork_and_wait(exit);
  fork_and_wait(_exit);
  CHECK(system("ls >/dev/null") == 0);
  MPI_Barrier(MPI_COMM_WORLD);
  mpitap_stop("parent");
  if (argc > 1) {
    MPI_Pcontrol(2);
    puts("forked");
    fflush(stdout);
    pause();
  }
  MPI_Finalize();
  return 0;
}
