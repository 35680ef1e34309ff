/* What `mpitap run` says about its job: when it hangs, when it is interrupted, and at its end. */
#ifndef MPITAP_CLI_LAUNCH_OUTCOME_H
#define MPITAP_CLI_LAUNCH_OUTCOME_H

#include "cli/launch/job.h"
#include "cli/launch/programs.h"

typedef struct launch {
  char **command;
  const command_facts *facts;
  const char *library;
  const char *output, *token; /* where its runs are, and what their ids start with */
  double hang_after;
} launch;

/* The job_hooks, whose context is a launch. */
void outcome_watch(void *context);
bool outcome_interrupted(void *context, int signal_number);

/* The summary of each run, or why there is none. */
void outcome_print(const launch *job, const job_result *result);
void outcome_explain_nothing(const launch *job, int status);

#endif
