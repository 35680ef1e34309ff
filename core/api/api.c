#include "core/api/api.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/api/mpitap.h"
#include "core/api/recorder.h"
#include "core/base/message.h"
#include "core/profile/window.h"

/* The thread's own table spares it the lock. */
static timer *find_name(name_cache *cache, timer_kind kind, const char *text, size_t length) {
  uint64_t key = hash_bytes(kind, text, length);
  timer *found = map_get(&cache->by_text, key);
  if (found) return found;
  found = timer_named(kind, text, length);
  if (found != &no_timer) map_put(&cache->by_text, key, found);
  return found;
}

timer *name_cache_fill(name_cache *cache, timer_kind kind, const char *text, size_t most) {
  size_t length = name_length(text, most);
  timer **slot = &cache->by_address[name_slot(text)];
  if (!*slot || !timer_has_text(*slot, text, length)) *slot = find_name(cache, kind, text, length);
  return *slot;
}

void api_bad_handle(int64_t handle, const void *caller) {
  static bool warned;
  API_CALL(self);
  if (!self || __atomic_exchange_n(&warned, true, __ATOMIC_RELAXED)) return;
  process_note(caller,
               "%" PRId64 " is not a timer's handle, and was ignored; get one from mpitap_timer",
               handle);
}

NOINLINE void api_start_running(timer *which, const void *caller) {
  API_CALL(self);
  if (likely(self)) region_start(self, which, caller);
}

NOINLINE void api_stop_running(timer *which, const void *caller) {
  API_CALL(self);
  if (likely(self)) region_stop(self, which, caller);
}

int api_timer(const char *text, size_t most, int64_t level) {
  API_CALL(self);
  timer *which = self ? api_timer_for(self, text, most) : &no_timer;
  if (which != &no_timer) POKE(which->level, level);
  return timer_handle(which);
}

double api_elapsed(int64_t handle, const void *caller) {
  const timer *which = api_running_timer(handle, caller);
  if (!which) return 0;
  API_CALL(self);
  return self ? (double)region_tree_total(&self->regions, which) /
                    clock_rate(&this_process->first_anchor)
              : 0;
}

void api_component(const char *text, size_t most) {
  API_CALL(self);
  if (!self) return;
  STORE_LOCKED;
  static uint64_t named;
  size_t length = name_length(text, most);
  uint64_t hash = hash_bytes(0, text, length);
  if (length == 0 || hash == named || *config_text(SETTING_COMPONENT)) return;
  named = hash;
  process_named_text(TEXT_COMPONENT, "", text, length);
}

void api_mark(const char *text, size_t most) {
  API_CALL(self);
  if (!self || !self->tracing || this_thread.inside) return;
  const timer *name = find_name(names_of(self), TIMER_MARK, text, name_length(text, most));
  if (name != &no_timer) trace_instant(&self->trace, TRACE_MARK, name->id, clock_ticks());
}

static bool apply_setting(const char *name, const char *value, size_t most) {
  setting_id id = setting_find(name);
  if (id == SETTING_COUNT) {
    char variable[80];
    snprintf(variable, sizeof variable, "MPITAP_%s", name);
    say_once(name, "mpitap_set: '%s' is not a setting; did you mean '%s'?", name,
             setting_table[setting_nearest(variable)].name);
    return false;
  }
  bool has_timed =
      process_has_regions() || this_process->setup_done_at || this_process->model_first_at;
  if (recorder_is_attached() || (id == SETTING_CLOCK && has_timed)) {
    say_once(name, "mpitap_set: '%s' was not changed, because %s", name,
             recorder_is_attached() ? "MPI has started; set it before MPI_Init"
                                    : "timing has started; set it first");
    return false;
  }
  char *whole_value = strndup(value, most);
  bool done = whole_value && config_set(id, whole_value, name);
  free(whole_value);
  if (done && id == SETTING_RECORD) process_set_recording(config_integer(id), NULL);
  if (done && id == SETTING_CLOCK) process_start_clock(this_process);
  return done;
}

int api_set(const char *name, size_t name_most, const char *value, size_t value_most) {
  API_CALL(self);
  if (!self) return 1;
  STORE_LOCKED;
  char whole_name[64];
  snprintf(whole_name, sizeof whole_name, "%.*s", (int)name_length(name, name_most), name);
  return !apply_setting(whole_name, value, value_most);
}

/* A null name is an empty one. */
#define C_TEXT(name) ((name) ? (name) : ""), ((name) ? strlen(name) : 0)

EXPORT void mpitap_start(const char *name) { api_switch(TIMER_START, C_TEXT(name), CALLER); }
EXPORT void mpitap_stop(const char *name) { api_switch(TIMER_STOP, C_TEXT(name), CALLER); }
EXPORT mpitap_timer_id mpitap_timer(const char *name, int level) {
  return api_timer(C_TEXT(name), level);
}
EXPORT void mpitap_start_id(mpitap_timer_id timer) { api_switch_id(TIMER_START, timer, CALLER); }
EXPORT void mpitap_stop_id(mpitap_timer_id timer) { api_switch_id(TIMER_STOP, timer, CALLER); }
EXPORT double mpitap_elapsed(mpitap_timer_id timer) { return api_elapsed(timer, CALLER); }
EXPORT void mpitap_component(const char *name) { api_component(C_TEXT(name)); }
EXPORT void mpitap_mark(const char *name) { api_mark(C_TEXT(name)); }
EXPORT int mpitap_set(const char *name, const char *value) {
  return api_set(C_TEXT(name), C_TEXT(value));
}

EXPORT void mpitap_setup_done(void) {
  API_CALL(self);
  if (!self) return;
  window_end_setup();
  thread_get(); /* a trace that waited for this starts now */
}

EXPORT void mpitap_step(void) {
  API_CALL(self);
  if (self) steps_begin(STEPS_BY_CALL);
}

EXPORT void mpitap_model_time(double seconds) {
  API_CALL(self);
  if (!self) return;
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
  steps_begin(STEPS_BY_MODEL_TIME);
}
