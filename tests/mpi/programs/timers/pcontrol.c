/* Each argument is a step: "b" is a barrier, "z" a sleep, "N" is MPI_Pcontrol(N) and "N:name" is
 * MPI_Pcontrol(N, name). "init" is MPI_Init. "refuse" makes process_vm_readv fail from then on, as
 * some containers do. "stay" waits to be killed. As C++, it calls MPI::Pcontrol. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <mpi.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "testing.h"

#ifdef __cplusplus
#define PCONTROL MPI::Pcontrol
#else
#define PCONTROL MPI_Pcontrol
#endif

static void refuse_process_vm_readv(void) {
  struct sock_filter steps[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  struct sock_fprog filter = {4, steps};
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

/* One call site and one address for all names, as in a code's own timing routine. */
static void named(int level, const char *name) {
  static char buffer[2048];
  snprintf(buffer, sizeof buffer, "%s", name);
  PCONTROL(level, buffer);
  CHECK(strcmp(buffer, name) == 0);
}

static void stay(void) {
  puts("staying");
  fflush(stdout);
  pause();
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    const char *step = argv[i], *name = strchr(step, ':');
    if (!strcmp(step, "init"))
      MPI_Init(NULL, NULL);
    else if (!strcmp(step, "b"))
      MPI_Barrier(MPI_COMM_WORLD);
    else if (!strcmp(step, "z"))
      printf("slept %f\n", nap(0.1));
    else if (!strcmp(step, "refuse"))
      refuse_process_vm_readv();
    else if (!strcmp(step, "stay"))
      stay();
    else if (name)
      named(atoi(step), name + 1);
    else
      PCONTROL(atoi(step)); /* without a name */
  }
  MPI_Finalize();
  return 0;
}
