#include "core/profile/thread.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/profile/regions.h"
#include "core/profile/sites.h"
#include "core/profile/tallies.h"
#include "core/trace/trace.h"

static thread stand_in;
_Thread_local thread_anchor this_thread = {.self = &stand_in};

static thread *newest, *spares;
static uint32_t thread_count;
static pthread_key_t exit_key;
static thread_record blank = {.header = {RECORD_THREAD, sizeof blank}, .site = NO_ID};

void thread_disable(void) {
  this_thread = (thread_anchor){.self = &stand_in, .inside = UINTPTR_MAX};
}

/* The next new thread takes over the state, so thousands of short lives need only a few. */
static void retire(void *state) {
  thread *self = state;
  if (switches.disabled) return;
  regions_note_open(self);
  regions_close_all(self);
  this_thread = (thread_anchor){.self = &stand_in};
  STORE_LOCKED;
  self->record->entered_at = 0;
  self->record->exited = true;
  self->next_spare = spares;
  spares = self;
}

static thread *create(void) {
  if (thread_count == 0 && pthread_key_create(&exit_key, retire) != 0) return NULL;
  thread *self = store_allocate(sizeof *self);
  if (!self) return NULL;
  self->records.thread = self->trace.blocks.thread = thread_count;
  self->record = store_record(&self->records, RECORD_THREAD, sizeof blank);
  if (self->record) {
    *self->record = blank;
    store_publish(&self->records);
    thread_count++;
  }
  if (!self->record || !regions_prepare(self) || !sites_prepare(self)) {
    free(self);
    return NULL;
  }
  tallies_prepare(self);
  trace_prepare(self);
  self->older = newest;
  newest = self;
  return self;
}

static thread *adopt(void) {
  thread *self = spares;
  if (self) {
    spares = self->next_spare;
  } else {
    self = create();
  }
  if (!self) {
    thread_disable();
    return NULL;
  }
  self->record->exited = false;
  pthread_setspecific(exit_key, self);
  return this_thread.self = self;
}

void thread_follow_switches(thread *self) {
  STORE_LOCKED;
  /* The hot path takes a cached site as proof that the trace is in step. */
  if (self->has_sites) memset(self->sites, 0, sizeof self->sites);
  if (self->has_routes) memset(self->routes, 0, sizeof self->routes);
  self->has_sites = self->has_routes = false;
  self->epoch = switches.epoch;
  self->recording = switches.recording;
  self->counting = switches.trace_open;
  self->tracing = switches.trace_open && switches.recording && !switches.trace_waiting;
  bool quick = self->recording && self->counting == self->tracing && clock_is_counter;
  self->quick_epoch = quick ? self->epoch : 0;
}

thread *thread_get(void) {
  thread *self = this_thread.self;
  if (thread_is_current(self)) return self;
  if (this_thread.inside == UINTPTR_MAX || !process_start()) return NULL;
  if (this_thread.inside && self != &stand_in) return self;
  STORE_LOCKED;
  if (self == &stand_in) self = adopt();
  if (self) thread_follow_switches(self);
  return self;
}

void threads_visit(void (*visit)(record_header *record, void *data), void *data) {
  STORE_LOCKED;
  for (const thread *each = newest; each; each = each->older)
    store_visit(&each->records, visit, data);
}

void threads_set_stand_ins(int any_source, int proc_null, int root, int any_tag) {
  STORE_LOCKED;
  blank.rank_stand_ins = (__typeof__(blank.rank_stand_ins)){any_source, proc_null, root, any_tag};
  for (const thread *each = newest; each; each = each->older)
    each->record->rank_stand_ins = blank.rank_stand_ins;
}
