/* What `mpitap run` says about its job: when it hangs, when it is interrupted, and at its end. */
#ifndef MPITAP_CLI_LAUNCH_OUTCOME_H
#define MPITAP_CLI_LAUNCH_OUTCOME_H

#include "cli/launch/job.h"
#include "cli/launch/unrecorded.h"

/* The job_hooks, whose context is a launched_job. */
void outcome_watch(void *context);
bool outcome_interrupted(void *context, int signal_number);

/* The summary of each run, or why there is none. */
void outcome_print(const launched_job *job, const job_result *result);

#endif
