/* Writes the run of a large job that never ran, through the real core and with no MPI.
 *
 *   simulate_run DIRECTORY RANKS [finished|stuck]
 *
 * Each rank is a forked process with 200 call sites, 50 regions, 26 neighbours, 400 sampled
 * addresses and a full time axis; 128 make a node. The first three quarters of the nodes are an
 * atmosphere, the rest an ocean. Counts and times are made up: the job lasts 600 s, and one rank,
 * at five eighths, computes longer than the others.
 * In a stuck run all ranks die in MPI_Allreduce, but for that one, which never gets there. */
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/api/mpitap.h"
#include "core/api/recorder.h"
#include "core/profile/call.h"
#include "core/profile/regions.h"
#include "core/profile/tallies.h"
#include "core/profile/thread_pool.h"
#include "core/profile/window.h"
#include "core/store/heartbeat.h"
#include "tests/benchmark/simulator/course.h"

enum { RANKS_A_NODE = 128, PHASES = 10, PARTS_A_PHASE = 4, STEPS = 1000, WORLD_HANDLE = 1 };
static const double run_seconds = 600, stuck_seconds = 120;

#define POINT (SITE_HAS_HANDLE | SITE_HAS_PEER | SITE_HAS_TAG)
#define COLLECTIVE(operation) FUNCTION_COLLECTIVE, OPERATION_##operation, SITE_HAS_HANDLE
static const function_info functions[] = {
    {0, COLLECTIVE(ALLREDUCE), "MPI_Allreduce"},  {1, FUNCTION_WAIT_ALL, 0, 0, "MPI_Waitall"},
    {2, FUNCTION_RECEIVE, 0, POINT, "MPI_Recv"},  {3, COLLECTIVE(BCAST), "MPI_Bcast"},
    {4, FUNCTION_WAIT_ALL, 0, 0, "MPI_Wait"},     {5, FUNCTION_SENDRECV, 0, POINT, "MPI_Sendrecv"},
    {6, COLLECTIVE(ALLTOALL), "MPI_Alltoall"},    {7, FUNCTION_SEND, 0, POINT, "MPI_Send"},
    {8, COLLECTIVE(BARRIER), "MPI_Barrier"},      {9, COLLECTIVE(GATHER), "MPI_Gather"},
    {10, COLLECTIVE(SCATTER), "MPI_Scatter"},     {11, COLLECTIVE(REDUCE), "MPI_Reduce"},
    {12, COLLECTIVE(ALLGATHER), "MPI_Allgather"}, {13, FUNCTION_START, 0, POINT, "MPI_Isend"},
    {14, FUNCTION_START, 0, POINT, "MPI_Irecv"},  {15, FUNCTION_WAIT_ANY, 0, 0, "MPI_Waitany"},
    {16, FUNCTION_PROBE, 0, POINT, "MPI_Probe"},  {17, FUNCTION_SEND, 0, POINT, "MPI_Ssend"},
    {18, FUNCTION_POLL, 0, 0, "MPI_Test"},        {19, FUNCTION_POLL, 0, POINT, "MPI_Iprobe"},
};
enum { FUNCTIONS = sizeof functions / sizeof *functions };

typedef struct simulated_rank {
  int rank, ranks;
  int first, count; /* of its component */
  double mpi_seconds, ticks_a_second;
  thread *self;
} simulated_rank;

static uint64_t ticks_of(const simulated_rank *me, double seconds) {
  return (uint64_t)(seconds * me->ticks_a_second);
}

static bool is_slow(const simulated_rank *me) { return me->rank == me->ranks / 8 * 5; }

/* Shares that halve from each function to the next, and add up to nearly 1. */
static void make_calls(const simulated_rank *me, const void *caller, double seconds) {
  for (const function_info *function = functions; function < functions + FUNCTIONS; function++) {
    site *where = site_find(&me->self->sites, function, function, BINDING_C, caller);
    uint64_t ticks = ticks_of(me, seconds /= 2), bytes = UINT64_C(64) << function->id % 12;
    where->record->calls += STEPS;
    me->self->site = where;
    call_add_ticks(me->self, ticks);
    if (!function->site_flags || function->operation == OPERATION_BARRIER) continue;
    where->record->bytes_sent += function->kind == FUNCTION_RECEIVE ? 0 : STEPS * bytes;
    where->record->bytes_received += function->kind == FUNCTION_SEND ? 0 : STEPS * bytes;
    tally_size(&me->self->tallies, where, bytes, ticks);
    where->sizes[size_class_of(bytes)]->calls += STEPS - 1;
  }
}

static void open_region(const simulated_rank *me, const char *name, double seconds) {
  mpitap_start(name);
  me->self->regions.record->calls = STEPS;
  me->self->regions.record->ticks = ticks_of(me, seconds);
}

/* The line that calls it is the call site of all the functions. */
__attribute__((noinline)) static void run_phase(const simulated_rank *me, const char *name,
                                                double share) {
  static const char *const parts[PARTS_A_PHASE] = {"halo", "kernel", "pack", "limiter"};
  double mpi = me->mpi_seconds * share, work = (run_seconds - me->mpi_seconds) * share;
  open_region(me, name, mpi + work);
  open_region(me, parts[0], mpi);
  make_calls(me, __builtin_return_address(0), mpi);
  mpitap_stop(parts[0]);
  for (int part = 1; part < PARTS_A_PHASE; part++) {
    open_region(me, parts[part], work /= 2);
    mpitap_stop(parts[part]);
  }
  mpitap_stop(name);
}

static void run_phases(const simulated_rank *me) {
  run_phase(me, "dynamics", 0.30);
  run_phase(me, "solver", 0.20);
  run_phase(me, "radiation", 0.15);
  run_phase(me, "advection", 0.10);
  run_phase(me, "mixing", 0.08);
  run_phase(me, "chemistry", 0.06);
  run_phase(me, "coupling", 0.05);
  run_phase(me, "output", 0.03);
  run_phase(me, "filter", 0.02);
  run_phase(me, "diagnostics", 0.01);
  __asm__ volatile(""); /* keeps the last call from being a jump */
}

/* The 26 around it in a cube that wraps round. */
static void meet_neighbours(const simulated_rank *me) {
  int side = (int)cbrt(me->ranks);
  for (int index = 0; index < 27; index++) {
    int x = index % 3 - 1, y = index / 3 % 3 - 1, z = index / 9 - 1;
    if (index == 13) continue;
    peer_record *peer = peer_tally(
        &me->self->tallies, (me->rank + x + (y + z * side) * side + 3 * me->ranks) % me->ranks);
    uint64_t bytes = (uint64_t)STEPS << (22 - 6 * (abs(x) + abs(y) + abs(z)));
    peer->messages_sent += STEPS;
    peer->messages_received += STEPS;
    peer->bytes_sent += bytes;
    peer->bytes_received += bytes;
    peer->ticks += ticks_of(me, me->mpi_seconds / 3 / 26);
  }
}

static void add_group(uint32_t id, int first, int count) {
  group_record *group =
      store_record(&process_arena, RECORD_GROUP, sizeof *group + sizeof(rank_run));
  group->id = id;
  group->run_count = 1;
  group->runs[0] = (rank_run){first, 1, count};
  store_publish(&process_arena);
}

static communicator_record *join_world(const simulated_rank *me) {
  STORE_LOCKED;
  add_group(0, 0, me->ranks);
  add_group(1, me->first, me->count);
  communicator_record *world = store_record(&process_arena, RECORD_COMMUNICATOR, sizeof *world);
  *world = (communicator_record){.header = world->header,
                                 .handle = WORLD_HANDLE,
                                 .identity = 1,
                                 .remote_group = NO_ID,
                                 .name = NO_ID,
                                 .own_rank = me->rank,
                                 .collectives = STEPS};
  store_publish(&process_arena);
  team_tally(&me->self->tallies, 0, NO_ID)->ticks +=
      ticks_of(me, me->mpi_seconds / (me->first ? 2 : 8));
  team_tally(&me->self->tallies, 1, NO_ID)->ticks += ticks_of(me, me->mpi_seconds / 8);
  return world;
}

/* Moves all that marks the rank's end into the future. */
static void postdate(const simulated_rank *me, double seconds) {
  uint64_t ticks = ticks_of(me, seconds);
  clock_anchor *latest = &this_process->latest[this_process->beats % 2];
  latest->ticks += ticks;
  latest->monotonic_ns += (int64_t)(seconds * 1e9);
  latest->wall_ns += (int64_t)(seconds * 1e9);
  if (this_process->state != PROCESS_FINISHED) return;
  this_process->window_closed_at += ticks;
  this_process->window_closed_clock += ticks;
  this_process->exited_at += ticks;
}

__attribute__((noinline)) static void get_stuck(const simulated_rank *me,
                                                communicator_record *world) {
  call_open(me->self, site_find(&me->self->sites, functions, functions, BINDING_C, CALLER));
  call_about(me->self, WORLD_HANDLE, 0, 0);
  world->collectives++;
  call_start(me->self);
  me->self->record->entered_at += ticks_of(me, run_seconds);
}

static void simulate(int rank, int ranks, bool stuck) {
  static launch found;
  int node = rank / RANKS_A_NODE, divide = ranks / RANKS_A_NODE * 3 / 4 * RANKS_A_NODE;
  found =
      (launch){.rank = rank, .size = ranks, .local_rank = rank % RANKS_A_NODE, .has_token = true};
  snprintf(found.id, sizeof found.id, "simulated-%d", ranks);
  snprintf(found.host, sizeof found.host, "node%05d", node);
  snprintf(found.node, sizeof found.node, "node%05d", node);
  simulated_rank me = {
      rank, ranks,       rank < divide ? 0 : divide, rank < divide ? divide : ranks - divide, 0,
      0,    thread_get()};
  me.mpi_seconds =
      is_slow(&me) ? 20 : (rank < divide ? 130 : 250) + 30 * sin(rank * 12.0 / ranks) + rank % 7;
  me.ticks_a_second = clock_rate(&this_process->first_anchor);

  recorder_attach(&found, thread_number(me.self));
  process_text(TEXT_MPI, "no MPI (simulated)");
  mpitap_component(rank < divide ? "atmosphere" : "ocean");
  window_open();
  communicator_record *world = join_world(&me);
  run_phases(&me);
  meet_neighbours(&me);
  simulate_course(&(steady_rank){found.local_rank, RANKS_A_NODE, STEPS,
                                 PHASES * (1 + PARTS_A_PHASE), run_seconds, me.mpi_seconds,
                                 me.ticks_a_second});
  if (stuck && !is_slow(&me)) get_stuck(&me, world);
  heartbeat_stop();
  if (!stuck) {
    window_close();
    recorder_end(PROCESS_FINISHED);
    recorder_exit();
  }
  postdate(&me, run_seconds + (stuck ? stuck_seconds : 0));
}

static bool reap(void) {
  int status;
  return wait(&status) > 0 && status == 0;
}

int main(int argc, char **argv) {
  long ranks = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
  bool stuck = argc > 3 && !strcmp(argv[3], "stuck");
  if (ranks < 1 || ranks > 1 << 24 || argc > 4 ||
      (argc > 3 && !stuck && strcmp(argv[3], "finished") != 0)) {
    fputs("Usage: simulate_run DIRECTORY RANKS [finished|stuck]\n", stderr);
    return 2;
  }
  cpu_set_t cpus;
  int most = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1, running = 0;
  setenv("MPITAP_OUTPUT", argv[1], 1);
  setenv("MPITAP_WRITE", "instant", 1);
  setenv("MPITAP_SAMPLE", "off", 1); /* the samples are made up too */
  bool sound = true;
  for (int rank = 0; sound && rank < ranks; rank++) {
    pid_t child = fork();
    if (child == 0) {
      simulate(rank, (int)ranks, stuck);
      _exit(this_process->losses != 0);
    }
    running += child > 0;
    sound = child > 0 && (running < most || (running--, reap()));
  }
  while (running-- > 0) sound &= reap();
  if (!sound) fputs("simulate_run: a rank could not be started or written\n", stderr);
  return !sound;
}
