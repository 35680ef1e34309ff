/* Faults that come and go, and healthy runs that resemble them. Work is sleep, so that any number
 * of ranks fits on any machine. Each step is a region "step"; with BY_CALL in the environment it
 * also starts with mpitap_step. */
#include <mpitap.h>

#include "planted/planted.h"

static void run_steps(int count, void (*work)(int step)) {
  for (int step = 1; step <= count; step++) {
    if (getenv("BY_CALL")) mpitap_step();
    mpitap_start("step");
    work(step);
    MPI_Barrier(MPI_COMM_WORLD);
    mpitap_stop("step");
  }
}

static void write_restart(void) {
  mpitap_start("restart");
  printf("stall %f\n", nap(1));
  mpitap_stop("restart");
}

static void stall_once(int step) {
  nap(0.005);
  if (step == 37 && rank == 1 && !cured) write_restart();
}
static void slow_step(void) { run_steps(100, stall_once); }

static void checkpoint_amid_uneven_work(int step) {
  nap(rank ? 0.035 : 0.005);
  if (step == 21) write_restart();
}
static void shared_slow_step(void) { run_steps(40, checkpoint_amid_uneven_work); }

static void rebuild_mesh(void) { COMPUTE(0.4); }
static void compute_once(int step) {
  nap(0.005);
  if (step == 150 && rank == 0 && !cured) rebuild_mesh();
}
static void computing_step(void) { run_steps(160, compute_once); }

/* Daylight is on one rank at a time, and passes over each twice. */
static void follow_daylight(int step) {
  bool has_daylight = (step - 1) / (20 / ranks) % ranks == rank;
  nap(0.005 + (cured ? 0.04 / ranks : has_daylight ? 0.04 : 0));
}
static void moving_imbalance(void) { run_steps(40, follow_daylight); }

static void grow_slower(int step) { nap(0.01 + (cured ? 0 : 0.001 * step)); }
static void slowdown(void) { run_steps(50, grow_slower); }

/* The second half of the ranks is to run on a node of its own. */
static void lag_on_one_node(int step) {
  (void)step;
  nap(rank >= ranks / 2 && !cured ? 0.25 : 0.1);
}
static void slow_node(void) { run_steps(6, lag_on_one_node); }

static void take_memory(size_t bytes, bool keep) {
  char *volatile memory = malloc(bytes);
  CHECK(memory);
  memset(memory, 1, bytes);
  if (!keep) free(memory);
} /* NOLINT(clang-analyzer-unix.Malloc): the leak is the fault. */

static void leak(int step) {
  (void)step;
  take_memory(1 << 20, rank == 1 && !cured);
  nap(0.025);
}
static void memory_growth(void) { run_steps(60, leak); }

/* The first step takes long and allocates, and every fifth has more to do. */
static void warm_up(int step) {
  if (step == 1) take_memory(40 << 20, true);
  nap(step == 1 ? 0.6 : step % 5 == 0 ? 0.04 : 0.005);
}
static void healthy(void) { run_steps(50, warm_up); }

static void compute_evenly(int step) {
  (void)step;
  COMPUTE(0.01);
}
static void steady(void) { run_steps(50, compute_evenly); }

int main(int argc, char **argv) {
  static const scenario table[] = {
      SCENARIO(slow_step),        SCENARIO(shared_slow_step), SCENARIO(computing_step),
      SCENARIO(moving_imbalance), SCENARIO(slowdown),         SCENARIO(slow_node),
      SCENARIO(memory_growth),    SCENARIO(healthy),          SCENARIO(steady)};
  return RUN_PLANTED(table);
}
