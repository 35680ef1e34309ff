/* Starts a job's command, and stands in for it until it ends. */
#ifndef MPITAP_CLI_LAUNCH_JOB_H
#define MPITAP_CLI_LAUNCH_JOB_H

#include <stdbool.h>

/* A shell's exit statuses. */
enum { STATUS_NOT_RUNNABLE = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL = 128 };

/* Each hook runs in a process of its own, so that a stalled file system cannot hold up the job or
 * its signals. */
typedef struct job_hooks {
  void *context;
  void (*alongside)(void *context); /* may be NULL; it is killed when the job ends */
  /* At the first signal that asks the job to end, before that is passed on. It has a few seconds,
   * and returns whether it showed anything. */
  bool (*interrupted)(void *context, int signal_number);
} job_hooks;

typedef struct job_result {
  int status; /* as a shell gives it: 128 + N after signal N */
  bool started;
  bool shown; /* what `interrupted` returned */
} job_result;

job_result job_run(char **command, const job_hooks *hooks);

/* Becomes the command. If it cannot, says why and returns the status that a shell would. */
int job_become(char **command);

#endif
