#include "tests/unit/core/driver.h"

#include "core/api/recorder.h"
#include "core/profile/polls.h"
#include "core/profile/tallies.h"
#include "core/profile/thread_pool.h"
#include "core/profile/window.h"
#include "core/trace/control.h"

static const function_info send = {0, FUNCTION_SEND, OPERATION_NONE, 0, "MPI_Send"};
static const function_info test = {1, FUNCTION_POLL, OPERATION_NONE, 0, "MPI_Test"};

void drive_start(int rank, uint64_t launcher) {
  static launch found = {.id = "unit", .host = "host", .node = "host", .size = 64};
  found.rank = rank;
  found.launcher = launcher;
  recorder_attach(&found, thread_number(thread_get()));
  window_open();
}

void drive_trace(uint64_t budget) { trace_open(budget); }

void drive_finish(void) {
  window_close();
  recorder_end(PROCESS_FINISHED);
}

static thread *enter(const function_info *function, int place) {
  const void *caller = (const void *)((uintptr_t)drive_start + (uintptr_t)place);
  if (PEEK(calls_unwanted)) return NULL;
  thread *self = thread_get();
  if (!self) return NULL;
  const site_slot *slot = site_slot_of(&self->sites, caller);
  site *where = site_slot_holds(slot, function, caller)
                    ? slot->site
                    : site_find(&self->sites, function, function, BINDING_C, caller);
  this_thread.inside = STACK_ADDRESS;
  call_open(self, where);
  return self;
}

void drive_send(int place, int peer, uint64_t bytes) {
  thread *self = enter(&send, place);
  if (!self) return;
  call_start(self);
  call_stop(self);
  self->site->record->bytes_sent += bytes;
  peer_tally(&self->tallies, peer)->messages_sent++;
  tally_size(&self->tallies, self->site, bytes, self->ticks);
  call_close(self);
}

void drive_failed_poll(int place) {
  thread *self = enter(&test, place);
  call_start(self);
  call_stop(self);
  call_close_failed_poll(self);
}

void drive_call_that_hangs(int peer, int tag) {
  thread *self = enter(&send, 0);
  call_about(self, 1, peer, tag);
  call_start(self);
}
