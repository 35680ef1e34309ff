/* A thread's tree of regions. A region is one timer reached by one path; the open ones are the
 * current region and its ancestors. A timer that is started while it is open is counted again, but
 * opens nothing, so recursion neither deepens the tree nor counts time twice. */
#ifndef MPITAP_CORE_PROFILE_REGIONS_H
#define MPITAP_CORE_PROFILE_REGIONS_H

#include "core/profile/timers.h"
#include "core/trace/trace.h"

struct region {
  region *parent;
  timer *timer; /* no_timer at the root */
  region_record *record;
  const char *name; /* its timer's, if that was named from the start; "" at the root; else null */
  uint32_t id;
  uint32_t reentries;
  bool traced; /* its opening is in the trace */
};

bool regions_prepare(thread *self);
bool regions_were_used(void);

/* The thread's state for a timer call, or null if there is none. */
INLINE thread *timer_thread(void) {
  thread *self = this_thread.self;
  return likely(thread_is_current(self)) ? self : thread_get();
}

COLD uint64_t regions_frozen_clock(void);

/* A call is written when it ends, so a region in one of its callbacks would come out of order. */
INLINE bool region_may_trace(const thread *self, const timer *which) {
  return self->tracing && !this_thread.inside && PEEK(which->level) <= PEEK(switches.trace_level);
}

INLINE uint64_t region_clock(const thread *self, uint64_t ticks) {
  return likely(self->recording) ? ticks - PEEK(this_process->off_ticks) : regions_frozen_clock();
}

INLINE void region_enter(thread *self, region *child) {
  region_record *record = child->record;
  self->region = child;
  self->region_record = record;
  self->gap_from = 0;
  uint64_t now = clock_ticks();
  record->opened = region_clock(self, now);
  if (unlikely(region_may_trace(self, child->timer))) {
    child->traced = true;
    trace_instant(self, TRACE_ENTER, child->id, now);
  }
}

INLINE void region_leave(thread *self) {
  uint64_t now = clock_ticks();
  region *current = self->region;
  region_record *record = current->record;
  uint64_t opened = record->opened;
  record->opened = 0;
  record->ticks += ticks_between(opened, region_clock(self, now));
  self->region = current->parent;
  self->region_record = current->parent->record;
  self->gap_from = 0;
  if (unlikely(current->traced)) {
    current->traced = false;
    trace_instant(self, TRACE_LEAVE, current->id, now);
  }
}

INLINE unsigned region_slot(const region *parent, const timer *which) {
  return (parent->id * 37 + which->id) % CACHE_SLOTS;
}

void region_start_slowly(thread *self, timer *which, const void *caller);
void region_stop_slowly(thread *self, timer *which, const void *caller);

/* `caller` is the return address to blame in a warning. */
INLINE void region_start(thread *self, timer *which, const void *caller) {
  region *parent = self->region, *child = self->regions[region_slot(parent, which)];
  if (unlikely(child->parent != parent || child->timer != which)) {
    region_start_slowly(self, which, caller);
    return;
  }
  child->record->calls += self->recording;
  region_enter(self, child);
}

INLINE void region_stop(thread *self, timer *which, const void *caller) {
  if (likely(self->region->timer == which && !self->region->reentries)) {
    region_leave(self);
  } else {
    region_stop_slowly(self, which, caller);
  }
}

/* The innermost open region with this name, or null. Among mere guesses it is the outermost, since
 * a stale name can only follow the real one. */
region *region_open_with_text(const thread *self, const char *text, size_t length);

/* The timer's ticks on this thread, with any open pass. */
uint64_t regions_total(const thread *self, const timer *which);

/* For a trace that starts or resumes now: enters the regions that opened before it. */
void regions_enter_trace(thread *self, uint64_t ticks);

/* For a thread or process that is ending. */
void regions_note_open(const thread *self);
void regions_close_all(thread *self);

#endif
