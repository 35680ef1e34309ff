#include "core/profile/regions.h"

#include <stdlib.h>

enum { MOST_REGIONS = 1 << 16, MOST_REOPENED = 64, MOST_OPEN_GUESSES = 32 };

static bool used;

static region *add_region(thread *self, region *parent, timer *which) {
  region *made = store_allocate(sizeof *made);
  region_record *record = made ? store_record(&self->records, RECORD_REGION, sizeof *record) : NULL;
  if (!record) {
    free(made);
    return NULL;
  }
  record->id = self->region_count++;
  record->parent = parent ? parent->id : NO_ID;
  record->name = parent ? which->id : NO_ID;
  store_publish(&self->records);
  *made = (region){.parent = parent, .timer = which, .record = record, .id = record->id};
  made->name = !parent ? "" : PEEK(which->kind) == TIMER_NAMED ? which->text : NULL;
  return made;
}

bool regions_prepare(thread *self) {
  self->region = self->root = add_region(self, NULL, &no_timer);
  if (!self->root) return false;
  self->region_record = self->root->record;
  for (int slot = 0; slot < CACHE_SLOTS; slot++) self->regions[slot] = self->root;
  return true;
}

bool regions_were_used(void) { return PEEK(used); }

uint64_t regions_frozen_clock(void) { return process_clock(clock_ticks()); }

/* Null if the tree is full. */
static region *child_for(thread *self, timer *which) {
  region *parent = self->region;
  uint64_t key = hash_add(RECORD_REGION, (uint64_t)parent->id << 32 | which->id);
  region *child = map_get(&self->tables, key);
  if (!child) {
    STORE_LOCKED;
    if (self->region_count >= MOST_REGIONS || store_is_full()) {
      store_lose(LOST_TO_QUOTA, 0);
      return NULL;
    }
    child = add_region(self, parent, which);
    if (!child) return NULL;
    if (!map_put(&self->tables, key, child)) store_lose(LOST_MEMORY, 0);
    POKE(used, true);
  }
  return self->regions[region_slot(parent, which)] = child;
}

static region *open_with(const thread *self, const timer *which) {
  region *open = self->region;
  while (open && open->timer != which) open = open->parent;
  return open;
}

static timer_kind kind_of(const region *open) { return PEEK(open->timer->kind); }

region *region_open_with_text(const thread *self, const char *text, size_t length) {
  region *guess = NULL;
  for (region *open = self->region; open; open = open->parent) {
    if (!timer_has_text(open->timer, text, length)) continue;
    if (kind_of(open) != TIMER_GUESSED) return open;
    guess = open;
  }
  return guess;
}

/* Closes `target` and all within it. Those for which `survives` holds open again outside it. */
static void close_through(thread *self, const region *target,
                          bool (*survives)(const region *, const region *)) {
  struct {
    timer *which;
    uint32_t reentries;
  } kept[MOST_REOPENED];
  int count = 0;
  for (bool done = false; !done;) {
    region *inner = self->region;
    done = inner == target;
    if (!done && count < MOST_REOPENED && survives(inner, target)) {
      kept[count].which = inner->timer;
      kept[count++].reentries = inner->reentries;
    }
    inner->reentries = 0;
    region_leave(self);
  }
  while (count-- > 0) {
    region *child = child_for(self, kept[count].which);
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
  for (region *open = self->region; open; open = open->parent) {
    if (kind_of(open) != TIMER_GUESSED) continue;
    outermost = open;
    count++;
  }
  if (count >= MOST_OPEN_GUESSES) close_through(self, outermost, always);
}

void region_start_slowly(thread *self, timer *which, const void *caller) {
  region *open = open_with(self, which);
  if (open) {
    open->reentries += open->reentries < UINT32_MAX;
    open->record->calls += self->recording;
    timer_warn(which, caller, "was started while it was running; its time is counted once");
    return;
  }
  if (PEEK(which->kind) == TIMER_GUESSED) limit_open_guesses(self);
  region *child = child_for(self, which);
  if (!child) {
    POKE(which->warned, true); /* its stop is no misuse */
    return;
  }
  child->record->calls += self->recording;
  region_enter(self, child);
}

/* Programs open timers in one routine and close them in another, and that is no fault. */
static bool crosses_by_design(const region *inner, const region *target) {
  return (kind_of(inner) == TIMER_ROUTINE) != (kind_of(target) == TIMER_ROUTINE);
}

void region_stop_slowly(thread *self, timer *which, const void *caller) {
  region *target = open_with(self, which);
  if (!target && PEEK(which->kind) == TIMER_NAMED)
    target = region_open_with_text(self, which->text, which->length);
  if (!target) {
    timer_warn(which, caller, "was stopped but was not running");
  } else if (target->reentries) {
    target->reentries--;
  } else {
    for (const region *inner = self->region; inner != target; inner = inner->parent) {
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

typedef struct total {
  uint32_t name;
  uint64_t clock, ticks;
} total;

static void add_to_total(record_header *header, void *data) {
  const region_record *record = (const region_record *)header;
  total *sum = data;
  if (header->type != RECORD_REGION || record->name != sum->name) return;
  sum->ticks += record->ticks + (record->opened ? ticks_between(record->opened, sum->clock) : 0);
}

uint64_t regions_total(const thread *self, const timer *which) {
  STORE_LOCKED;
  total sum = {which->id, process_clock(clock_ticks()), 0};
  store_visit(&self->records, add_to_total, &sum);
  return sum.ticks;
}

static void enter_trace(thread *self, region *open, uint64_t ticks) {
  if (!open->parent || open->traced) return;
  enter_trace(self, open->parent, ticks);
  open->traced = PEEK(open->timer->level) <= PEEK(switches.trace_level);
  if (open->traced) trace_instant(self, TRACE_ENTER, open->id, ticks);
}

void regions_enter_trace(thread *self, uint64_t ticks) {
  if (self->tracing) enter_trace(self, self->region, ticks);
}

void regions_note_open(const thread *self) {
  for (const region *open = self->region; open; open = open->parent)
    timer_warn(open->timer, NULL, "was never stopped; its time runs to the end");
}

void regions_close_all(thread *self) {
  while (self->region != self->root) {
    self->region->reentries = 0;
    region_leave(self);
  }
}
