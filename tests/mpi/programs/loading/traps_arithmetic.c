/* Traps invalid arithmetic, as -ffpe-trap does, on a kernel that gives none of its counts. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <mpi.h>
#include <mpitap.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

int open(const char *path, int flags, ...) {
  va_list arguments;
  va_start(arguments, flags);
  int mode = va_arg(arguments, int);
  va_end(arguments);
  bool is_count = strstr(path, "/sys/fs/cgroup") || strstr(path, "/schedstat") ||
                  !strcmp(path, "/proc/self/status") || !strcmp(path, "/proc/self/io") ||
                  !strcmp(path, "/proc/meminfo");
  if (!is_count) return openat(AT_FDCWD, path, flags, mode);
  errno = ENOENT;
  return -1;
}

int main(void) {
  const int faults = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  feenableexcept(faults);
  MPI_Init(NULL, NULL);
  for (int step = 0; step < 5; step++) {
    mpitap_step();
    usleep(40000);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
  return fetestexcept(faults) != 0;
}
