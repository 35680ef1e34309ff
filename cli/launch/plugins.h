/* Finds out whether a job's plugins load, before the job takes its place in a queue or on nodes. */
#ifndef MPITAP_CLI_LAUNCH_PLUGINS_H
#define MPITAP_CLI_LAUNCH_PLUGINS_H

#include <stdbool.h>

/* Has the libmpitap at `library` load those of MPITAP_PLUGINS, in a child process. False, with a
 * message, if one does not load. */
bool plugins_try(const char *library);

#endif
