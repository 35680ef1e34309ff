/* Finds out whether a job's plugins load, before the job takes its place in a queue or on nodes. */
#ifndef MPITAP_CLI_LAUNCH_PLUGINS_H
#define MPITAP_CLI_LAUNCH_PLUGINS_H

#include <stdbool.h>

/* Has a build load those of MPITAP_PLUGINS, in a child process: the build for the MPI with this
 * soname, or if there is none or `mpi` is NULL, any. False, with a message, if one does not load.
 */
bool plugins_try(const char *mpi);

#endif
