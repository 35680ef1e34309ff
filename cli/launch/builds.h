/* The builds of libmpitap that are installed with this command: lib/mpitap/SONAME/libmpitap.so for
 * the MPI whose C library is SONAME, and lib/libmpitap.so as the default. The caller frees. */
#ifndef MPITAP_CLI_LAUNCH_BUILDS_H
#define MPITAP_CLI_LAUNCH_BUILDS_H

#include "cli/launch/programs.h"

#define LIBRARY_NAME "libmpitap.so"

/* The lib/ of this install, wherever that has been moved to. */
char *library_directory(void);

/* The path of the build for the MPI `wanted`, or if that is NULL, for the command. NULL, with a
 * message, if it is not installed. */
char *build_choose(const command_facts *facts, const char *wanted);

/* The flags that link a program with the build at `library`. */
char *relink_flags(const char *library);

#endif
