#include "core/api/pcontrol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/api/api.h"
#include "core/api/recorder.h"
#include "core/base/safe_read.h"
#include "core/sample/intervals.h"

enum { LONGEST_NAME = 4096, FIRST_APS_REGION = 5, MOST_CONTROL_SITES = 1 << 14, SLOTS = 64 };

void (*pcontrol_unwrap)(const char **name, const void **caller, uintptr_t stack);

typedef struct argument {
  const char *address;
  size_t length;
  const void *caller;
} argument;

/* One call site with one address as its second argument. */
typedef struct control_site {
  argument given;
  timer *timer; /* what it last opened or closed */
} control_site;

typedef struct control_sites {
  control_site *cache[SLOTS];
  map by_argument;
} control_sites;
THREAD_PART(control_sites, pcontrol)

static NOINLINE void set_recording(thread *self, bool on, const void *caller) {
  if (self->tracing) trace_instant(&self->trace, TRACE_PAUSE, NO_ID, clock_ticks());
  intervals_mark_switch();
  process_set_recording(on, caller);
  self->gap_from = 0;
  if (!thread_get() || !self->tracing) return;
  uint64_t now = clock_ticks();
  trace_instant(&self->trace, TRACE_RESUME, NO_ID, now);
  regions_enter_trace(self, now);
}

static void flush(thread *self) {
  uint64_t began = clock_ticks();
  recorder_flush();
  if (self->tracing) trace_own(&self->trace, began, clock_ticks());
}

/* Copies the name, and returns its length; 0 if what is there does not look like one. */
static size_t read_name(char copy[LONGEST_NAME], argument given) {
  bool counted = given.length != PCONTROL_C_STRING;
  if (counted && given.length > LONGEST_NAME) return 0;
  size_t size = safe_read_text(copy, given.address, counted ? given.length : LONGEST_NAME);
  size_t end = strnlen(copy, size);
  if (end == size && size != given.length) return 0;
  for (size_t at = 0; at < end; at++) {
    if ((unsigned char)copy[at] < ' ' && !strchr("\t\n\r", copy[at])) return 0;
  }
  /* An integer, such as a Fortran IERROR, can look like one letter and some NULs. */
  if (counted && end == 1 && size > 2 && copy[2] == '\0') return 0;
  return name_length(copy, end);
}

static uint64_t control_key(argument given) {
  return hash_add(hash_add((uintptr_t)given.caller, (uintptr_t)given.address), given.length);
}

/* A site that has passed a confirmed name at this address is trusted to pass a string there, which
 * spares a system call. Null if it is not, or if the string is another. */
INLINE timer *trusted_timer(thread *self, argument given) {
  size_t place = ((uintptr_t)given.caller >> 3 ^ (uintptr_t)given.address) % SLOTS;
  control_site **slot = &pcontrol_of(self)->cache[place], *known = *slot;
  if (unlikely(!known || known->given.caller != given.caller ||
               known->given.address != given.address || known->given.length != given.length)) {
    known = map_get(&pcontrol_of(self)->by_argument, control_key(given));
    if (!known) return NULL;
    *slot = known;
  }
  timer *which = known->timer;
  if (PEEK(which->kind) != TIMER_NAMED) return NULL;
  if (given.length == PCONTROL_C_STRING && strcmp(given.address, which->text) == 0) return which;
  /* The usual Fortran forms: the bare name, and the name with char(0). */
  size_t length = which->length;
  bool whole = given.length == length || (given.length == length + 1 && !given.address[length]);
  if (whole && same_bytes(given.address, which->text, length)) return which;
  return timer_has_text(which, given.address, name_length(given.address, given.length)) ? which
                                                                                        : NULL;
}

static void remember(thread *self, argument given, timer *which) {
  map *sites = &pcontrol_of(self)->by_argument;
  control_site *known = map_get(sites, control_key(given));
  if (!known && sites->count < MOST_CONTROL_SITES) known = store_keep(sizeof *known);
  if (known && map_put(sites, control_key(given), known)) *known = (control_site){given, which};
}

static NOINLINE timer *timer_to_open(thread *self, argument given) {
  char name[LONGEST_NAME];
  size_t length = read_name(name, given);
  if (length == 0) return &no_timer;
  timer *which = timer_guessed(name, length, given.caller);
  if (which != &no_timer) remember(self, given, which);
  return which;
}

static void open_named(thread *self, argument given) {
  timer *which = trusted_timer(self, given);
  if (unlikely(!which)) which = timer_to_open(self, given);
  if (timer_is_on(which)) region_start(self, which, given.caller);
}

static NOINLINE void close_slowly(thread *self, argument given) {
  char name[LONGEST_NAME];
  size_t length = read_name(name, given);
  region *open = length ? region_open_with_text(&self->regions, name, length) : NULL;
  if (open) {
    timer_confirm(open->timer);
    remember(self, given, open->timer);
    region_stop(self, open->timer, given.caller);
    return;
  }
  /* Its region may have been dropped at a limit, of which the report warns. */
  if (length && (timers_were_dropped() || self->regions.overflowed)) return;
  timer *known = timer_confirmed(name, length);
  if (known) {
    timer_warn(known, given.caller, "was stopped but was not running");
  } else if (length) {
    process_note(given.caller,
                 "MPI_Pcontrol(-1, \"%.*s\") closed no open region, and was ignored; if it means "
                 "something else, see --pcontrol",
                 (int)length, name);
  } else {
    process_note(given.caller,
                 "MPI_Pcontrol(-1) named no region, and was ignored; if it means something else, "
                 "see --pcontrol");
  }
}

static void close_named(thread *self, argument given) {
  timer *which = trusted_timer(self, given);
  if (likely(which && self->regions.current->timer == which)) {
    region_stop(self, which, given.caller);
  } else {
    close_slowly(self, given);
  }
}

static void numbered_region(thread *self, int level, const void *caller) {
  char name[16];
  int length = snprintf(name, sizeof name, "%lld", llabs(level));
  timer *which = api_timer_for(self, name, (size_t)length);
  if (timer_is_on(which)) region_switch(self, which, level > 0, caller);
}

/* False if the level means nothing in this dialect. */
static bool obey(thread *self, pcontrol_dialect dialect, int level, argument given) {
  bool has_names = dialect == DIALECT_AUTO || dialect == DIALECT_IPM;
  if (level == 1 && dialect != DIALECT_IPM && !self->recording)
    set_recording(self, true, given.caller);
  if (level == 1 && has_names && given.address) open_named(self, given);
  if (level == -1 && has_names) close_named(self, given);
  if (level == 1 || (level == -1 && has_names) || dialect == DIALECT_IPM) return true;
  if (level == 0) {
    if (self->recording) set_recording(self, false, given.caller);
  } else if (dialect == DIALECT_MPIP && level == 2) {
    recorder_restart_window();
  } else if (level == 2 || (dialect == DIALECT_MPIP && (level == 3 || level == 4))) {
    flush(self);
  } else if (dialect == DIALECT_APS && llabs(level) >= FIRST_APS_REGION) {
    numbered_region(self, level, given.caller);
  } else {
    return false;
  }
  return true;
}

void pcontrol(int level, const char *name, size_t length, const void *caller) {
  API_CALL(self);
  if (!self) return;
  pcontrol_dialect dialect = (pcontrol_dialect)config_integer(SETTING_PCONTROL);
  if (likely(obey(self, dialect, level, (argument){name, length, caller}))) return;
  process_note(
      caller, "MPI_Pcontrol(%d) means nothing in the '%s' dialect, and was ignored; see --pcontrol",
      level, config_text(SETTING_PCONTROL));
}
