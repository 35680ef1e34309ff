/* Opens and closes a thread's regions. A timer that is started while it is open is counted again,
 * but opens nothing, so recursion neither deepens the tree nor counts time twice. */
#ifndef MPITAP_CORE_PROFILE_REGIONS_H
#define MPITAP_CORE_PROFILE_REGIONS_H

#include "core/profile/steps.h"
#include "core/profile/thread.h"

COLD uint64_t regions_frozen_clock(void);

/* A call is written when it ends, so a region in one of its callbacks would come out of order. */
INLINE bool region_may_trace(const thread *self, const timer *which) {
  return self->tracing && !this_thread.inside &&
         PEEK(which->level) <= config_integer(SETTING_TRACE_LEVEL);
}

INLINE uint64_t region_clock(const thread *self, uint64_t ticks) {
  return likely(self->recording) ? ticks - PEEK(this_process->off_ticks) : regions_frozen_clock();
}

/* Other threads may pass through the same region, and would count each step again. */
INLINE bool region_makes_steps(const thread *self, const region *which) {
  return unlikely(which->is_step) && thread_number(self) == this_process->main_thread;
}

INLINE void region_enter(thread *self, region *child) {
  if (region_makes_steps(self, child)) steps_begin(STEPS_BY_REGION);
  region_record *record = child->record;
  self->regions.current = child;
  self->regions.record = record;
  self->gap_from = 0;
  uint64_t now = clock_ticks();
  record->opened = region_clock(self, now);
  if (unlikely(region_may_trace(self, child->timer))) {
    child->traced = true;
    trace_instant(&self->trace, TRACE_ENTER, child->id, now);
  }
}

INLINE void region_leave(thread *self) {
  uint64_t now = clock_ticks();
  region *current = self->regions.current;
  region_record *record = current->record;
  uint64_t opened = record->opened;
  record->opened = 0;
  uint64_t ticks = ticks_between(opened, region_clock(self, now));
  record->ticks += ticks;
  if (unlikely(ticks > record->longest_ticks)) {
    record->longest_ticks = ticks;
    record->longest_pass = record->calls;
  }
  self->regions.current = current->parent;
  self->regions.record = current->parent->record;
  self->gap_from = 0;
  if (unlikely(current->traced)) {
    current->traced = false;
    trace_instant(&self->trace, TRACE_LEAVE, current->id, now);
  }
  if (region_makes_steps(self, current)) steps_end();
}

void region_start_slowly(thread *self, timer *which, const void *caller);
void region_stop_slowly(thread *self, timer *which, const void *caller);

/* `caller` is the return address to blame in a warning. */
INLINE void region_start(thread *self, timer *which, const void *caller) {
  region *parent = self->regions.current, *child = *region_cache_slot(&self->regions, which);
  if (unlikely(child->parent != parent || child->timer != which)) {
    region_start_slowly(self, which, caller);
    return;
  }
  child->record->calls += self->recording;
  region_enter(self, child);
}

INLINE void region_stop(thread *self, timer *which, const void *caller) {
  const region *current = self->regions.current;
  if (likely(current->timer == which && !current->reentries) &&
      likely(!current->traced || !this_thread.inside)) {
    region_leave(self);
  } else {
    region_stop_slowly(self, which, caller);
  }
}

INLINE void region_switch(thread *self, timer *which, bool starts, const void *caller) {
  return starts ? region_start(self, which, caller) : region_stop(self, which, caller);
}

/* For a trace that starts or resumes now: enters the regions that opened before it. */
void regions_enter_trace(thread *self, uint64_t ticks);

/* For a thread or process that is ending. */
void regions_note_open(const thread *self);
void regions_close_all(thread *self);

#endif
