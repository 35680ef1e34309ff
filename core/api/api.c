#include "core/api/api.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/api/mpitap.h"
#include "core/base/config.h"
#include "core/base/message.h"
#include "core/profile/tallies.h"

timer *api_timer_slowly(thread *self, const char *text, size_t most) {
  size_t length = name_length(text, most);
  timer **slot = &self->names[name_slot(text)];
  if (*slot && timer_has_text(*slot, text, length)) return *slot;
  /* One buffer may hold many names in turn. The thread's own table spares it the lock. */
  uint64_t key = hash_bytes(RECORD_NAME, text, length);
  timer *found = map_get(&self->tables, key);
  if (!found) {
    found = timer_named(text, length);
    if (found != &no_timer) map_put(&self->tables, key, found);
  }
  return *slot = found;
}

void api_bad_handle(int64_t handle, const void *caller) {
  static bool warned;
  if (!process_start() || __atomic_exchange_n(&warned, true, __ATOMIC_RELAXED)) return;
  process_note(caller,
               "%" PRId64 " is not a timer's handle, and was ignored; get one from mpitap_timer",
               handle);
}

__attribute__((noinline)) void api_start_running(timer *which, const void *caller) {
  thread *self = timer_thread();
  if (likely(self)) region_start(self, which, caller);
}

__attribute__((noinline)) void api_stop_running(timer *which, const void *caller) {
  thread *self = timer_thread();
  if (likely(self)) region_stop(self, which, caller);
}

int api_timer(const char *text, size_t most, int64_t level) {
  thread *self = timer_thread();
  timer *which = self ? api_timer_for(self, text, most) : &no_timer;
  if (which != &no_timer) POKE(which->level, level);
  return timer_handle(which);
}

double api_elapsed(int64_t handle, const void *caller) {
  const timer *which = api_running_timer(handle, caller);
  const thread *self = which ? timer_thread() : NULL;
  return self ? (double)regions_total(self, which) / clock_rate(&this_process->first_anchor) : 0;
}

void api_component(const char *text, size_t most) {
  if (!process_start()) return;
  STORE_LOCKED;
  static uint64_t named;
  size_t length = name_length(text, most);
  uint64_t hash = hash_bytes(0, text, length);
  if (length == 0 || hash == named || *config_text(SETTING_COMPONENT)) return;
  named = hash;
  char *name = strndup(text, length);
  if (name) process_text(TEXT_COMPONENT, name);
  free(name);
}

void api_mark(const char *text, size_t most) {
  thread *self = timer_thread();
  if (!self || !self->tracing || this_thread.inside) return;
  const timer *name = api_timer_for(self, text, most);
  if (name != &no_timer) trace_instant(self, TRACE_MARK, name->id, clock_ticks());
}

static bool apply_setting(const char *name, const char *value) {
  setting_id id = setting_find(name);
  if (id == SETTING_COUNT) {
    char variable[64];
    snprintf(variable, sizeof variable, "MPITAP_%s", name);
    say_once(name, "mpitap_set: '%s' is not a setting; did you mean '%s'?", name,
             setting_table[setting_nearest(variable)].name);
    return false;
  }
  if (process_is_attached()) {
    say_once(name,
             "mpitap_set: '%s' was not changed, because MPI has started; set it before MPI_Init",
             name);
    return false;
  }
  if (!config_set(id, value, name)) return false;
  if (id == SETTING_RECORD) process_set_recording(config_number(id) != 0, NULL);
  switches_follow_settings();
  return true;
}

int api_set(const char *name, size_t name_most, const char *value, size_t value_most) {
  if (!process_start()) return 1;
  STORE_LOCKED;
  char *whole_name = strndup(name, name_length(name, name_most));
  char *whole_value = strndup(value, value_most);
  bool done = whole_name && whole_value && apply_setting(whole_name, whole_value);
  free(whole_name);
  free(whole_value);
  return !done;
}

/* A null name is an empty one. */
#define C_TEXT(name) ((name) ? (name) : ""), ((name) ? strlen(name) : 0)

EXPORT void mpitap_start(const char *name) { api_start(C_TEXT(name), CALLER); }
EXPORT void mpitap_stop(const char *name) { api_stop(C_TEXT(name), CALLER); }
EXPORT mpitap_timer_id mpitap_timer(const char *name, int level) {
  return api_timer(C_TEXT(name), level);
}
EXPORT void mpitap_start_id(mpitap_timer_id timer) { api_start_id(timer, CALLER); }
EXPORT void mpitap_stop_id(mpitap_timer_id timer) { api_stop_id(timer, CALLER); }
EXPORT double mpitap_elapsed(mpitap_timer_id timer) { return api_elapsed(timer, CALLER); }
EXPORT void mpitap_component(const char *name) { api_component(C_TEXT(name)); }
EXPORT void mpitap_mark(const char *name) { api_mark(C_TEXT(name)); }
EXPORT int mpitap_set(const char *name, const char *value) {
  return api_set(C_TEXT(name), C_TEXT(value));
}

static void end_setup(void) {
  STORE_LOCKED;
  if (this_process->setup_done_at) return;
  uint64_t now = clock_ticks();
  this_process->setup_done_clock = process_clock(now);
  this_process->setup_mpi_ticks = tallies_window_mpi_ticks();
  PUBLISH(this_process->setup_done_at, now);
  switches.trace_waiting = false;
  switches_changed();
}

EXPORT void mpitap_setup_done(void) {
  if (!process_start()) return;
  end_setup();
  thread *self = thread_get();
  if (self && !this_thread.inside) regions_enter_trace(self, clock_ticks());
}

EXPORT void mpitap_model_time(double seconds) {
  if (!process_start()) return;
  STORE_LOCKED;
  if (!isfinite(seconds)) {
    process_note(CALLER, "mpitap_model_time was given a time that is not a number, and ignored it");
    return;
  }
  uint64_t now = clock_ticks();
  if (!this_process->model_first_at) {
    this_process->model_first = seconds;
    this_process->model_first_at = now;
  }
  this_process->model_last = seconds;
  this_process->model_last_at = now;
}
