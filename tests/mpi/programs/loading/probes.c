/* Has no MPI, and looks for MPI and for mpitap's timers as a library that can use them would. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>

__attribute__((weak)) int MPI_Initialized(int *flag), MPI_Finalized(int *flag);
__attribute__((weak)) void mpitap_start(const char *name), mpitap_stop(const char *name);
__attribute__((weak)) double mpitap_elapsed(int timer);

int main(void) {
  int started = 0, ended = 0;
  errno = EDOM;
  if (MPI_Initialized) started = 7, MPI_Initialized(&started);
  if (MPI_Finalized) ended = 7, MPI_Finalized(&ended);
  if (mpitap_start) mpitap_start("probing");
  double seconds = mpitap_elapsed ? mpitap_elapsed(1) : 0;
  if (mpitap_stop) mpitap_stop("probing");
  int error = errno;
  printf("%d %d %g %d %d\n", started, ended, seconds, error, dlerror() != NULL);
  void *found = dlsym(RTLD_DEFAULT, "MPI_Send");
  printf("%d %d\n", found != NULL, dlerror() != NULL);
  printf("%d\n", dlsym(dlopen(NULL, RTLD_LAZY), "mpi_init_") != NULL);
}
