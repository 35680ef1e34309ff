#ifndef MPITAP_CLI_SUPPORT_SLEEP_H
#define MPITAP_CLI_SUPPORT_SLEEP_H

#include <time.h>

static inline void sleep_seconds(double seconds) {
  struct timespec span = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
  nanosleep(&span, NULL);
}

#endif
