#include "cli/launch/job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/support/memory.h"
#include "cli/support/message.h"

enum { HOOK_MILLISECONDS = 5000, HOOK_STEP_MILLISECONDS = 5 };

/* Batch systems use the last three to warn of a time limit, which a job may outlive. */
static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

static bool ends_job(int number) {
  return number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM;
}

int job_become(char **command) {
  execvp(command[0], command);
  int cause = errno;
  if (cause == ENOENT && !strchr(command[0], '/') && access(command[0], X_OK) == 0) {
    /* mpiexec would have found it here. */
    execv(command[0], command);
    cause = errno;
  }
  message("cannot start %s (%s)", command[0], strerror(cause));
  return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_RUNNABLE;
}

/* The child gets `last_signal` if this process is killed. */
static pid_t fork_tied(int last_signal) {
  fflush(NULL);
  pid_t child = fork();
  if (child == 0) prctl(PR_SET_PDEATHSIG, last_signal);
  return child;
}

/* -1, after a message, with the exit status in `result`. */
static pid_t start(char **command, const sigset_t *mask, job_result *result) {
  int ends[2];
  pid_t child = pipe2(ends, O_CLOEXEC) == 0 ? fork_tied(SIGTERM) : -1;
  if (child < 0) {
    message("cannot start %s (%s)", command[0], strerror(errno));
    result->status = STATUS_FAILED;
    return -1;
  }
  unsigned char status;
  if (child == 0) {
    sigprocmask(SIG_SETMASK, mask, NULL);
    status = (unsigned char)job_become(command);
    _exit(write(ends[1], &status, 1) == 1 ? status : STATUS_FAILED);
  }
  close(ends[1]);
  result->started = read(ends[0], &status, 1) != 1;
  close(ends[0]);
  return child;
}

static bool call_interrupted(const job_hooks *hooks, int number) {
  pid_t child = fork_tied(SIGKILL);
  if (child == 0) _exit(hooks->interrupted(hooks->context, number) ? STATUS_DONE : STATUS_FAILED);
  for (int waited = 0; child > 0 && waited < HOOK_MILLISECONDS; waited += HOOK_STEP_MILLISECONDS) {
    int status;
    if (waitpid(child, &status, WNOHANG) == child)
      return WIFEXITED(status) && WEXITSTATUS(status) == STATUS_DONE;
    usleep(1000 * HOOK_STEP_MILLISECONDS);
  }
  if (child > 0) kill(child, SIGKILL);
  return false;
}

/* A key on the terminal signals the job too, and mpiexec takes a second Ctrl-C as an order to leave
 * without cleaning up. */
static bool job_has_it_too(const siginfo_t *signal) {
  return signal->si_code == SI_KERNEL &&
         (signal->si_signo == SIGINT || signal->si_signo == SIGQUIT);
}

static void wait_for(pid_t job, const sigset_t *signals, const job_hooks *hooks,
                     job_result *result) {
  bool interrupted = false;
  for (int status;;) {
    siginfo_t signal;
    int number = sigwaitinfo(signals, &signal);
    if (ends_job(number) && !interrupted) {
      interrupted = true;
      result->shown = call_interrupted(hooks, number);
    }
    if (number > 0 && number != SIGCHLD && !job_has_it_too(&signal)) kill(job, number);
    if (waitpid(job, &status, WNOHANG) == job) {
      result->status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL + WTERMSIG(status);
      return;
    }
  }
}

job_result job_run(char **command, const job_hooks *hooks) {
  sigset_t signals, before;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
    struct sigaction action;
    sigaction(passed_signals[i], NULL, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, passed_signals[i]); /* as under nohup */
  }
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &signals, &before);

  job_result result = {0};
  pid_t job = start(command, &before, &result);
  if (job < 0) return result;
  signal(SIGPIPE, SIG_IGN); /* a closed standard error must not replace the job's status */
  pid_t watcher = hooks->alongside ? fork_tied(SIGKILL) : -1;
  if (watcher == 0) {
    hooks->alongside(hooks->context);
    _exit(STATUS_DONE);
  }
  wait_for(job, &signals, hooks, &result);
  if (watcher > 0) kill(watcher, SIGKILL);

  /* Signals that were meant for the job must not cut the summary short. A new Ctrl-C may. */
  while (sigtimedwait(&signals, NULL, &(struct timespec){0}) > 0) continue;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigprocmask(SIG_UNBLOCK, &signals, NULL);
  return result;
}
