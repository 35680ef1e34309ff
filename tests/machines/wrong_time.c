/* A library that puts the wall clock of the host south 40 seconds behind. */
#define _GNU_SOURCE
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved. */
int clock_gettime(clockid_t clock, struct timespec *now) {
  struct utsname host;
  int result = (int)syscall(SYS_clock_gettime, clock, now);
  if (clock == CLOCK_REALTIME && uname(&host) == 0 && strcmp(host.nodename, "south") == 0)
    now->tv_sec -= 40;
  return result;
}
