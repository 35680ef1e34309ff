/* Finds out why a job left no run. */
#ifndef MPITAP_CLI_LAUNCH_UNRECORDED_H
#define MPITAP_CLI_LAUNCH_UNRECORDED_H

#include <stdbool.h>

#include "cli/launch/programs.h"

typedef struct launched_job {
  char **command;
  const command_facts *facts;
  const char *library;        /* that was preloaded */
  const char *output, *token; /* where its runs are, and what their ids start with */
  double hang_after;
} launched_job;

/* Whether a rank has said why it is not recorded. Removes the mark that it left. */
bool unrecorded_take_mark(const launched_job *job);

/* Prints the cause that can be seen from outside. `status` is the job's. */
void unrecorded_explain(const launched_job *job, int status);

#endif
