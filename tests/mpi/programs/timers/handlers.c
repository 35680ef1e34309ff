/* A signal handler calls mpitap, tens of thousands of times a second, while the program keeps the
 * recorder busy with new names, sites and messages. Prints how often the handler ran. */
#include <mpi.h>
#include <mpitap.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include "scenarios.h"

enum { STEPS = 100000, NAMES = 2000 };

static char names[2][NAMES][16];
static volatile sig_atomic_t handled;
static sigjmp_buf escape;

static void timers(void) {
  mpitap_start("alarm");
  mpitap_start(names[1][handled % NAMES]);
  mpitap_stop(names[1][handled % NAMES]);
  mpitap_stop("alarm");
}

static void restart(void) {
  mpitap_stop("whole");
  mpitap_start("whole");
}

static void the_rest(void) {
  mpitap_mark(names[1][handled % NAMES]);
  mpitap_elapsed(mpitap_timer("whole", 0));
  mpitap_component(names[1][handled % 2]);
  mpitap_model_time(handled);
  mpitap_setup_done();
  MPI_Pcontrol(1, "controlled");
  MPI_Pcontrol(-1, "controlled");
}

static void switches(void) { MPI_Pcontrol(handled % 2); }

static void jump(void) { siglongjmp(escape, 1); }

static const char *chosen;

/* The next signal is asked for only now, so that the program gets on however slow the machine. */
static void alarm_in(int microseconds) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = microseconds}, NULL);
}

static void on_alarm(int number) {
  static const scenario all[] = {SCENARIO(timers), SCENARIO(restart), SCENARIO(the_rest),
                                 SCENARIO(switches), SCENARIO(jump)};
  handled += number == SIGALRM;
  RUN_SCENARIO(all, chosen);
  alarm_in(20 + handled % 16);
}

static void exchange(int step) {
  int in;
  MPI_Request request;
  mpitap_start(names[0][step % NAMES]);
  MPI_Irecv(&in, 1, MPI_INT, 0, step % 100, MPI_COMM_SELF, &request);
  MPI_Send(&step, 1, MPI_INT, 0, step % 100, MPI_COMM_SELF);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  mpitap_stop(names[0][step % NAMES]);
  CHECK(in == step);
}

static void spin_in_a_timer_until_the_jump(void) {
  mpitap_start("spin");
  mpitap_stop("spin");
  while (handled < 50) {
    if (sigsetjmp(escape, 1)) continue;
    alarm_in(100);
    for (;;) {
      mpitap_start("spin");
      mpitap_stop("spin");
    }
  }
}

int main(int argc, char **argv) {
  sigset_t alarms;
  sigemptyset(&alarms);
  sigaddset(&alarms, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarms, NULL); /* MPI's own threads inherit this */
  MPI_Init(&argc, &argv);
  sigprocmask(SIG_UNBLOCK, &alarms, NULL);
  chosen = argv[1];
  for (int number = 0; number < 2 * NAMES; number++)
    snprintf(names[number / NAMES][number % NAMES], sizeof **names, "name %d", number);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
  if (strcmp(chosen, "jump") == 0) {
    spin_in_a_timer_until_the_jump();
  } else {
    mpitap_start("whole");
    alarm_in(20);
    for (int step = 0; step < STEPS; step++) exchange(step);
    signal(SIGALRM, SIG_IGN);
    mpitap_stop("whole");
  }
  mpitap_start("after");
  mpitap_stop("after");
  printf("handled %d\nsteps %d\n", handled, STEPS);
  MPI_Finalize();
}
