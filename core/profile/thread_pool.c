#include "core/profile/thread_pool.h"

#include <pthread.h>
#include <string.h>

#include "core/profile/regions.h"
#include "core/profile/window.h"

static thread placeholder;
THREAD_LOCAL thread_anchor this_thread = {.self = &placeholder};
uint64_t poll_gap_ticks;

static thread *spares;
static uint32_t thread_count;
static pthread_key_t exit_key;
static thread_record blank = {.header = {RECORD_THREAD, sizeof blank}, .site = NO_ID};

void thread_disable(void) {
  this_thread = (thread_anchor){.self = &placeholder, .inside = UINTPTR_MAX};
}

/* The next new thread takes over the state, so thousands of short lives need only a few. */
static void retire(void *state) {
  thread *self = state;
  if (process_disabled) return;
  this_thread.in_api = UINTPTR_MAX;
  regions_note_open(self);
  regions_close_all(self);
  STORE_LOCKED;
  this_thread = (thread_anchor){.self = &placeholder};
  self->record->entered_at = 0;
  self->record->exited = true;
  self->next_spare = spares;
  spares = self;
}

static thread *create(void) {
  if (thread_count == 0 && pthread_key_create(&exit_key, retire) != 0) return NULL;
  thread *self = store_keep(sizeof *self);
  if (!self) return NULL;
  self->records.thread = thread_count;
  self->record = store_record(&self->records, RECORD_THREAD, sizeof blank);
  if (!self->record) return NULL;
  *self->record = blank;
  store_publish(&self->records);
  trace_prepare(&self->trace, thread_count++);
  sites_prepare(&self->sites, &self->records);
  tallies_prepare(&self->tallies, &self->records);
  self->site = &self->sites.sink;
  return region_tree_prepare(&self->regions, &self->records) ? self : NULL;
}

static thread *adopt(void) {
  thread *self = spares ? spares : create();
  if (!self) {
    thread_disable();
    return NULL;
  }
  spares = self->next_spare;
  self->record->exited = false;
  pthread_setspecific(exit_key, self);
  return this_thread.self = self;
}

void thread_update(thread *self) {
  STORE_LOCKED;
  uint64_t epoch = ACQUIRE(process_epoch);
  bool trace_waits = !config_integer(SETTING_TRACE_SETUP) && !window_setup_has_ended();
  bool recorded = self->recording;
  self->recording = process_is_recording();
  if (self->recording != recorded) self->polls.granted = self->polls.untimed_left = 0;
  self->counting = process_is_tracing();
  self->tracing = self->counting && self->recording && !trace_waits;
  /* The hot path takes a cached site as proof that the trace is in step. */
  sites_empty_cache(&self->sites);
  self->epoch = epoch;
}

/* The set-up has ended, on any thread. A signal handler must keep out while this one writes. */
static void enter_waiting_trace(thread *self) {
  uintptr_t in_api = this_thread.in_api;
  this_thread.in_api = UINTPTR_MAX;
  regions_enter_trace(self, clock_ticks());
  this_thread.in_api = in_api;
}

thread *thread_get(void) {
  thread *self = this_thread.self;
  if (thread_is_current(self)) return self;
  if (process_disabled) thread_disable();
  if (this_thread.inside == UINTPTR_MAX || !process_start()) return NULL;
  if (this_thread.inside && self != &placeholder) return self;
  bool trace_waited = self->recording && self->counting && !self->tracing;
  {
    STORE_LOCKED;
    if (self == &placeholder) self = adopt();
    if (self) thread_update(self);
  }
  if (trace_waited) enter_waiting_trace(self);
  return self;
}

void threads_set_mpi_constants(int any_source, int proc_null, int root, int any_tag) {
  STORE_LOCKED;
  blank.rank_stand_ins = (__typeof__(blank.rank_stand_ins)){any_source, proc_null, root, any_tag};
  record_walk threads = {.type = RECORD_THREAD, .thread = EVERY_THREAD};
  for (thread_record *each; (each = store_next_record(&threads));)
    each->rank_stand_ins = blank.rank_stand_ins;
}
