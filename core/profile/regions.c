#include "core/profile/regions.h"

#include "core/profile/setup_until.h"

enum { MOST_REOPENED = 64, MOST_OPEN_GUESSES = 32 };

uint64_t regions_frozen_clock(void) { return process_clock(clock_ticks()); }

static region *open_with(const thread *self, const timer *which) {
  region *open = self->regions.current;
  while (open && open->timer != which) open = open->parent;
  return open;
}

static timer_kind kind_of(const region *open) { return PEEK(open->timer->kind); }

/* Closes `target` and all within it. Those for which `survives` holds open again outside it. */
static void close_through(thread *self, const region *target,
                          bool (*survives)(const region *, const region *)) {
  struct {
    timer *which;
    uint32_t reentries;
  } kept[MOST_REOPENED];
  int count = 0;
  for (bool done = false; !done;) {
    region *inner = self->regions.current;
    done = inner == target;
    if (!done && count < MOST_REOPENED && survives(inner, target)) {
      kept[count].which = inner->timer;
      kept[count++].reentries = inner->reentries;
    }
    inner->reentries = 0;
    region_leave(self);
  }
  while (count-- > 0) {
    region *child = region_child(&self->regions, kept[count].which);
    if (!child) continue;
    child->reentries = kept[count].reentries;
    region_enter(self, child);
  }
}

static bool always(const region *inner, const region *target) { return inner != target; }

/* Junk names from bare Pcontrol calls are never closed, and would nest without end. */
static void limit_open_guesses(thread *self) {
  region *outermost = NULL;
  int count = 0;
  for (region *open = self->regions.current; open; open = open->parent) {
    if (kind_of(open) != TIMER_GUESSED) continue;
    outermost = open;
    count++;
  }
  if (count >= MOST_OPEN_GUESSES) close_through(self, outermost, always);
}

/* A signal handler may have caught a wrapper half way through writing its call to the trace. Only a
 * callback that MPI itself runs is sure not to have. */
static bool would_tear_trace(const thread *self, const region *target) {
  if (!this_thread.inside || self->record->entered_at > self->left_at) return false;
  const region *open = self->regions.current;
  while (open != target && !open->traced) open = open->parent;
  return open->traced;
}

void region_start_slowly(thread *self, timer *which, const void *caller) {
  region *open = open_with(self, which);
  if (open) {
    if (would_tear_trace(self, open)) return; /* a stop just before it was skipped too */
    open->reentries += open->reentries < UINT32_MAX;
    open->record->calls += self->recording;
    timer_warn(which, caller, "was started while it was running; its time is counted once");
    return;
  }
  setup_until_note(which);
  if (PEEK(which->kind) == TIMER_GUESSED) limit_open_guesses(self);
  region *child = region_child(&self->regions, which);
  if (!child) {
    POKE(which->warned, true); /* its stop is no misuse */
    return;
  }
  child->record->calls += self->recording;
  region_enter(self, child);
}

/* Programs open timers in one routine and close them in another, and that is no fault. Other
 * libraries' timers need not nest with ours, and GPTL's not even with each other. */
static bool crosses_by_design(const region *inner, const region *target) {
  return kind_of(inner) == TIMER_ADOPTED || kind_of(target) == TIMER_ADOPTED ||
         (kind_of(inner) == TIMER_ROUTINE) != (kind_of(target) == TIMER_ROUTINE);
}

void region_stop_slowly(thread *self, timer *which, const void *caller) {
  region *target = open_with(self, which);
  if (!target && PEEK(which->kind) == TIMER_NAMED)
    target = region_open_with_text(&self->regions, which->text, which->length);
  if (!target) {
    timer_warn(which, caller, "was stopped but was not running");
  } else if (target->reentries) {
    target->reentries--;
  } else if (!would_tear_trace(self, target)) {
    for (const region *inner = self->regions.current; inner != target; inner = inner->parent) {
      if (kind_of(inner) != TIMER_NAMED || kind_of(target) != TIMER_NAMED ||
          PEEK(inner->timer->warned))
        continue;
      POKE(inner->timer->warned, true);
      process_note(
          caller,
          "timer '%s' was still running when '%s', around it, was stopped; it was stopped too",
          inner->timer->text, target->timer->text);
    }
    close_through(self, target, crosses_by_design);
  }
}

static void enter_trace(thread *self, region *open, uint64_t ticks) {
  if (!open->parent || open->traced) return;
  enter_trace(self, open->parent, ticks);
  open->traced = PEEK(open->timer->level) <= config_integer(SETTING_TRACE_LEVEL);
  if (open->traced) trace_instant(&self->trace, TRACE_ENTER, open->id, ticks);
}

void regions_enter_trace(thread *self, uint64_t ticks) {
  if (self->tracing) enter_trace(self, self->regions.current, ticks);
}

void regions_note_open(const thread *self) {
  for (const region *open = self->regions.current; open; open = open->parent)
    timer_warn(open->timer, NULL, "was never stopped; its time runs to the end");
}

void regions_close_all(thread *self) {
  while (self->regions.current->parent) {
    self->regions.current->reentries = 0;
    region_leave(self);
  }
}
