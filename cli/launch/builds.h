/* The libraries that are installed with this command: the front, and a build of the recorder for
 * each MPI, lib/mpitap/SONAME/libmpitap.so, where SONAME is that of the MPI's C library. One build
 * is the default. The caller frees each result. */
#ifndef MPITAP_CLI_LAUNCH_BUILDS_H
#define MPITAP_CLI_LAUNCH_BUILDS_H

#include "cli/support/text.h"

/* The paths of the builds, with the default first. */
text_list builds_installed(void);

/* The soname of a build's MPI. */
char *build_mpi(const char *path);

/* NULL if this install has none, as on a processor that the front does not support. */
char *front_installed(void);

/* What to preload or link: the build for the MPI `wanted`, or if that is NULL, the front or else
 * the default build. NULL, with a message, if it is not installed. */
char *library_choose(const char *wanted);

/* The flags that link a program with that library. */
char *relink_flags(const char *library);

/* What goes before relink_flags to adopt the timers of a static library. There must be a build. */
char *adoption_flags(void);

#endif
