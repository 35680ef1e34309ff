/* Writes the trace of a job that never ran, through the real core and with no MPI.
 *
 *   simulate_trace DIRECTORY RANKS NODES STEPS
 *
 * In a step, which is a region, each rank of a ring works for a random time, exchanges messages
 * with four neighbours (MPI_Irecv, MPI_Isend, MPI_Waitall) and joins an MPI_Allreduce: ten calls,
 * all with something to match. Each node's clock has an offset and a drift of its own. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/api/mpitap.h"
#include "core/api/recorder.h"
#include "core/profile/call.h"
#include "core/profile/regions.h"
#include "core/profile/thread_pool.h"
#include "core/profile/window.h"
#include "core/store/heartbeat.h"
#include "core/trace/control.h"

enum { NEIGHBOURS = 4 };

/* Nanoseconds within a step. */
enum { MOST_WORK = 20000, CALL = 200, EXCHANGED = 26000, REDUCED = 34000, STEP_LENGTH = 36000 };

static const function_info irecv = {0, FUNCTION_START, 0, 0, "MPI_Irecv"};
static const function_info isend = {1, FUNCTION_START, 0, 0, "MPI_Isend"};
static const function_info waitall = {2, FUNCTION_WAIT_ALL, 0, 0, "MPI_Waitall"};
static const function_info allreduce = {3, FUNCTION_COLLECTIVE, OPERATION_ALLREDUCE, 0,
                                        "MPI_Allreduce"};

typedef struct simulated_rank {
  int rank, ranks, node;
  unsigned seed;
  thread *self;
} simulated_rank;

/* Far beyond any real clock, so that the core's own time in the trace is none. */
static uint64_t ticks_at(const simulated_rank *me, uint64_t time) {
  return (UINT64_C(1) << 60) + time + (uint64_t)(me->node % 5) * (100000 + time / 100000);
}

static void add_call(const simulated_rank *me, const function_info *function, uint64_t from,
                     uint64_t to) {
  site *where =
      site_find(&me->self->sites, function, function, BINDING_C, __builtin_return_address(0));
  where->record->calls++;
  where->record->ticks += to - from;
  trace_call(&me->self->trace, where->id, ticks_at(me, from), ticks_at(me, to));
}

/* A message goes `distance` ranks on, and is tagged by its direction. */
static envelope message_of(const simulated_rank *me, int direction, int sign) {
  static const int distances[NEIGHBOURS] = {1, -1, 9, -9};
  int peer = (me->rank + sign * distances[direction] + 9 * me->ranks) % me->ranks;
  return (envelope){0, peer, direction, 4096};
}

static void exchange(const simulated_rank *me, uint64_t time, uint64_t end) {
  thread *self = me->self;
  traced_request requests[2 * NEIGHBOURS];
  for (int index = 0; index < 2 * NEIGHBOURS; index++, time += 2 * CALL) {
    bool sends = index >= NEIGHBOURS;
    self->trace.cursor = trace_envelope(&self->trace, sends ? TRACE_ISEND : TRACE_POST,
                                        message_of(me, index % NEIGHBOURS, sends ? 1 : -1));
    requests[index] = trace_new_request(&self->trace);
    add_call(me, sends ? &isend : &irecv, time, time + CALL);
  }
  for (int index = 0; index < NEIGHBOURS; index++) {
    uint8_t *at = trace_envelope(&self->trace, TRACE_RECEIVED, message_of(me, index, -1));
    self->trace.cursor = put_request(&self->trace, at, requests[index]);
    trace_done(&self->trace, requests[NEIGHBOURS + index], OUTCOME_COMPLETED);
  }
  add_call(me, &waitall, time, end);
}

static void take_step(simulated_rank *me, uint64_t step, uint32_t region) {
  uint64_t start = step * STEP_LENGTH;
  trace_instant(&me->self->trace, TRACE_ENTER, region, ticks_at(me, start));
  exchange(me, start + (uint64_t)(rand_r(&me->seed) % MOST_WORK), start + EXCHANGED);
  uint8_t *at = trace_envelope(&me->self->trace, TRACE_COLLECTIVE,
                               (envelope){0, RANK_NONE, OPERATION_ALLREDUCE, 8});
  me->self->trace.cursor = put_number(put_number(at, 8), step);
  add_call(me, &allreduce, start + EXCHANGED + (uint64_t)(rand_r(&me->seed) % 4000),
           start + REDUCED);
  trace_instant(&me->self->trace, TRACE_LEAVE, region, ticks_at(me, start + REDUCED));
}

static void join_world(const simulated_rank *me) {
  STORE_LOCKED;
  group_record *group =
      store_record(&process_arena, RECORD_GROUP, sizeof *group + sizeof(rank_run));
  group->run_count = 1;
  group->runs[0] = (rank_run){0, 1, me->ranks};
  store_publish(&process_arena);
  communicator_record *world = store_record(&process_arena, RECORD_COMMUNICATOR, sizeof *world);
  *world =
      (communicator_record){world->header, .identity = 1, .remote_group = NO_ID, .name = NO_ID};
  store_publish(&process_arena);
}

static void set_clocks(const simulated_rank *me, uint64_t length) {
  uint64_t first = ticks_at(me, 0), last = ticks_at(me, length);
  process_record *record = this_process;
  snprintf(record->boot_id, sizeof record->boot_id, "simulated %d", me->node);
  record->clock_source = CLOCK_SOURCE_SYSTEM;
  record->first_anchor = (clock_anchor){first, (int64_t)first, (int64_t)first};
  record->latest[record->beats % 2] = (clock_anchor){last, (int64_t)last, (int64_t)last};
  record->window_opened_at = record->window_opened_clock = first;
  record->window_closed_at = record->window_closed_clock = record->exited_at = last;
}

static void simulate(int rank, int ranks, int nodes, uint64_t steps) {
  static launch found = {.id = "simulated", .has_token = true};
  simulated_rank me = {rank, ranks, (int)((int64_t)rank * nodes / ranks), (unsigned)rank,
                       thread_get()};
  found.rank = rank;
  found.size = ranks;
  snprintf(found.host, sizeof found.host, "node%05d", me.node);
  snprintf(found.node, sizeof found.node, "node%05d", me.node);
  recorder_attach(&found, thread_number(me.self));
  window_open();
  heartbeat_stop();
  join_world(&me);
  mpitap_start("step");
  uint32_t region = me.self->regions.record->id;
  mpitap_stop("step");
  trace_open(UINT64_MAX);
  for (uint64_t step = 0; step < steps; step++) take_step(&me, step, region);
  recorder_end(PROCESS_FINISHED);
  set_clocks(&me, steps * STEP_LENGTH);
}

int main(int argc, char **argv) {
  int ranks = argc == 5 ? atoi(argv[2]) : 0, nodes = argc == 5 ? atoi(argv[3]) : 0;
  if (nodes < 1 || ranks < nodes) {
    fputs("Usage: simulate_trace DIRECTORY RANKS NODES STEPS\n", stderr);
    return 2;
  }
  setenv("MPITAP_OUTPUT", argv[1], 1);
  setenv("MPITAP_WRITE", "instant", 1);
  for (int rank = 0, status = 0; rank < ranks; rank++) {
    if (fork() == 0) {
      simulate(rank, ranks, nodes, strtoull(argv[4], NULL, 10));
      _exit(this_process->losses != 0);
    }
    if (wait(&status) < 0 || status != 0) {
      fputs("simulate_trace: a rank could not be started or written\n", stderr);
      return 1;
    }
  }
  return 0;
}
