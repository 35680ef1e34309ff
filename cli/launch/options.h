/* The command line of `run` and `exec`. Each setting that it gives goes into its variable. */
#ifndef MPITAP_CLI_LAUNCH_OPTIONS_H
#define MPITAP_CLI_LAUNCH_OPTIONS_H

#include <stdbool.h>

#include "core/base/settings.h"

typedef enum launch_kind { LAUNCH_RUN, LAUNCH_EXEC } launch_kind;

typedef struct launch_options {
  char **command;    /* the rest of argv; at least one word */
  const char *mpi;   /* the build that --mpi asks for, or NULL */
  double hang_after; /* or 0 */
} launch_options;

/* False if the command is over, after its help or an error, with `status` as its exit status.
 * Otherwise every setting's variable is valid or unset, and paths in them are absolute. */
bool launch_options_parse(launch_kind kind, int argc, char **argv, launch_options *options,
                          int *status);

/* A switch, as the environment has it. */
bool launch_switch(setting_id id);

#endif
