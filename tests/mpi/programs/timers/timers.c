/* Scenarios for the timer API. They print "name seconds" for what they measure themselves. */
#include <mpi.h>
#include <mpitap.h>
#include <pthread.h>
#include <sys/resource.h>

#include "scenarios.h"

#define WORLD MPI_COMM_WORLD

static int rank;
static char **names;

static void pass(const char *name) {
  mpitap_start(name);
  mpitap_stop(name);
}

/* Rank 1 is late for the barrier in "step/exchange". Clocks are read outside each region. */
static void nested(void) {
  mpitap_timer_id solve = mpitap_timer("solve", 1);
  double slept = 0, around_solve = 0, around_exchange = 0, start = seconds_now();
  for (int step = 0; step < 3; step++) {
    mpitap_start("step");
    around_solve -= seconds_now();
    mpitap_start_id(solve);
    slept += nap(rank == 1 ? 0.1 : 0.01);
    mpitap_stop_id(solve);
    around_solve += seconds_now();
    around_exchange -= seconds_now();
    mpitap_start("exchange");
    MPI_Barrier(WORLD);
    mpitap_stop("exchange");
    around_exchange += seconds_now();
    mpitap_stop("step");
  }
  printf("step%d %f\nslept%d %f\nsolve%d %f\nexchange%d %f\nelapsed%d %f\n", rank,
         seconds_now() - start, rank, slept, rank, around_solve, rank, around_exchange, rank,
         mpitap_elapsed(solve));
  pass("solve");
}

static void handles_and_names(void) {
  char buffer[16];
  mpitap_timer_id first = mpitap_timer("same", 0), second = mpitap_timer("same", 0);
  mpitap_start_id(first);
  mpitap_stop_id(second);
  mpitap_start("same");
  mpitap_stop_id(first);
  pass("same   ");
  for (int i = 0; i < 6; i++) {
    snprintf(buffer, sizeof buffer, "%.*s", 1 + i % 3, "abc");
    pass(buffer);
  }
}

static void levels(void) {
  mpitap_timer_id coarse = mpitap_timer("coarse", 1), fine = mpitap_timer("fine", 3);
  mpitap_timer_id inner = mpitap_timer("inner", 2);
  mpitap_start_id(coarse);
  mpitap_start_id(fine);
  mpitap_start_id(inner);
  MPI_Barrier(WORLD);
  mpitap_stop_id(inner);
  mpitap_stop_id(fine);
  mpitap_stop_id(coarse);
  printf("fine %.9f\n", mpitap_elapsed(fine));
}

static void bad_handles(void) {
  for (int i = 0; i < 100; i++) {
    mpitap_start_id((mpitap_timer_id)123456);
    mpitap_stop_id((mpitap_timer_id)-5);
    CHECK(mpitap_elapsed((mpitap_timer_id)123456) == 0);
  }
  pass("good");
}

static void null_names(void) {
  pass(NULL);
  mpitap_mark(NULL);
  mpitap_component(NULL);
  mpitap_set(NULL, NULL);
  mpitap_start_id(mpitap_timer(NULL, 0));
}

static void stop_without_start(void) {
  mpitap_start("outer");
  for (int i = 0; i < 100; i++) mpitap_stop("culprit");
  pass("inner");
  mpitap_stop("outer");
}

static void crossed(void) {
  for (int i = 0; i < 100; i++) {
    mpitap_start("outer");
    mpitap_start("culprit");
    mpitap_stop("outer");
    mpitap_stop("culprit");
  }
  pass("after");
}

static void left_open(void) {
  mpitap_start("culprit");
  pass("inner");
  nap(0.02);
}

static void left_open_in_a_loop(void) {
  for (int i = 0; i < 100000; i++) mpitap_start("culprit");
}

static void descend(int depth) {
  mpitap_start("culprit");
  if (depth > 1)
    descend(depth - 1);
  else
    printf("slept %f\n", nap(0.05));
  mpitap_stop("culprit");
}

static void recursion(void) {
  descend(1000);
  pass("after");
}

static void while_off(void) {
  double around = -seconds_now();
  mpitap_start("spans");
  double slept = nap(0.02);
  MPI_Pcontrol(0);
  double off = nap(0.2);
  pass("unseen");
  mpitap_start("opened while off");
  MPI_Pcontrol(1);
  mpitap_stop("opened while off");
  mpitap_stop("spans");
  printf("slept %f\naround %f\noff %f\n", slept, around + seconds_now() - off, off);
}

static void *in_thread(void *timer) {
  mpitap_start_id(*(mpitap_timer_id *)timer);
  double slept = nap(0.02);
  mpitap_stop_id(*(mpitap_timer_id *)timer);
  CHECK(mpitap_elapsed(*(mpitap_timer_id *)timer) >= 0.9 * slept);
  return NULL;
}

static void threads(void) {
  mpitap_timer_id timer = mpitap_timer("worker", 0);
  pthread_t workers[3];
  for (int t = 0; t < 3; t++) pthread_create(&workers[t], NULL, in_thread, &timer);
  for (int t = 0; t < 3; t++) pthread_join(workers[t], NULL);
  CHECK(mpitap_elapsed(timer) == 0);
}

static long peak_kib(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static void a_million_names(void) {
  char name[32];
  long start = peak_kib(), halfway = 0;
  pass("steady");
  for (int step = 0; step < 1000000; step++) {
    snprintf(name, sizeof name, "step %d", step);
    pass(name);
    if (step == 500000) halfway = peak_kib();
  }
  pass("steady");
  MPI_Barrier(WORLD);
  printf("first_half %ld\nsecond_half %ld\n", halfway - start, peak_kib() - halfway);
}

static void given_names(void) {
  for (; *names; names++) pass(*names);
}

int main(int argc, char **argv) {
  static const scenario scenarios[] = {
      SCENARIO(nested),          SCENARIO(handles_and_names), SCENARIO(levels),
      SCENARIO(bad_handles),     SCENARIO(null_names),        SCENARIO(stop_without_start),
      SCENARIO(crossed),         SCENARIO(left_open),         SCENARIO(left_open_in_a_loop),
      SCENARIO(recursion),       SCENARIO(while_off),         SCENARIO(threads),
      SCENARIO(a_million_names), SCENARIO(given_names)};
  names = argv + 2;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  RUN_SCENARIO(scenarios, argv[1]);
  MPI_Finalize();
  return 0;
}
