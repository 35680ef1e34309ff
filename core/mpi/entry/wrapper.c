#include "core/mpi/entry/wrapper.h"

#include <stdlib.h>

#include "core/api/pcontrol.h"
#include "core/plugins/piggyback/wire_messages.h"
#include "core/profile/thread_pool.h"

static void choose_bodies(thread *self) {
  wrapper_state *state = wrappers_of(self);
  if (state->quick_epoch == self->epoch) return;
  bool hooked = PEEK(plugins_hooked), plain = !self->counting && !many_threads && !hooked;
  bool fits = plain || (self->recording && self->counting == self->tracing);
  state->quick_epoch = fits && clock_is_counter && !getenv("TEST_GENERAL_BODIES") ? self->epoch : 0;
  state->streak_epoch = plain ? state->quick_epoch : 0;
  state->plain_epoch = self->recording ? state->streak_epoch : 0;
  state->plain_local_epoch = self->recording && !hooked ? state->quick_epoch : 0;
}

static const site_slot *find_slot(entry_point *entry, const void *caller, uintptr_t stack) {
  call_release(); /* the last call may have been left by longjmp */
  thread *self = thread_get();
  if (!self) return NULL;
  this_thread.inside = stack;
  PUBLISH(self->record->entered_at, 0);
  choose_bodies(self);
  if (self->tracing) channels_catch_up(self);
  const function_info *function = &function_table[entry->function];
  site *where = site_find(&self->sites, entry, function, entry->binding, caller);
  if (!where) return call_release(), NULL;
  site_slot *slot = site_slot_of(&self->sites, caller), *uncached = &wrappers_of(self)->uncached;
  bool cached = site_slot_holds(slot, entry, caller);
  *uncached = (site_slot){caller, entry, where, NULL};
  if (!PEEK(plugins_hooked)) return uncached;
  uncached->hooks = hooks_for_site(self, function, entry->binding, caller, cached);
  /* Hooks that hold for this call alone leave the site to come this way again. */
  if (cached && uncached->hooks == &hooks_of(self)->uncached) slot->caller = NULL;
  if (cached) slot->hooks = uncached->hooks;
  return uncached;
}

const site_slot *call_enter(const layer_tables *layer, bool tracked) {
  entry_point *entry = this_thread.entry;
  const void *caller = this_thread.caller;
  uintptr_t stack = this_thread.stack;
  entry_next(entry, layer);
  if ((!tracked && PEEK(calls_unwanted)) || PEEK(entry->bypass)) return NULL;
  if (likely(!this_thread.inside)) {
    this_thread.inside = stack;
    SIGNAL_FENCE();
    thread *self = this_thread.self;
    const site_slot *slot = site_slot_of(&self->sites, caller);
    if (likely(thread_is_current(self)) && site_slot_holds(slot, entry, caller)) return slot;
  } else if (call_is_nested(entry, caller, stack)) {
    return NULL;
  }
  return find_slot(entry, caller, stack);
}

void call_abandon(hook_site *hooks) {
  thread *self = this_thread.self;
  bool was_timed = self->record->entered_at;
  if (was_timed) call_stop(self);
  completion_end(self);
  if (hooks && was_timed) hooks_after(hooks, self, MPI_ERR_UNKNOWN);
  if (hooks && !was_timed) hooks_after_local(hooks, MPI_ERR_UNKNOWN);
  if (was_timed) call_close(self);
  call_release();
}

const any_status *call_before_request_free(thread *self, request_list list) {
  completion_begin(self, list, true);
  const request *entry = completion_entry(self);
  if (!entry || !pending_needs_status(entry)) return NULL;
  KEEP_ERRNO;
  MPI_Status *status = completion_statuses(self, NULL);
  int ended = false;
  if (PMPI_Request_get_status((MPI_Request)(uintptr_t)entry->handle, &ended, status) || !ended)
    return NULL;
  if (piggyback_size && wire_is_pending(entry->handle)) status_correct(status);
  return status;
}

hook_site *call_open_pcontrol(call_binding binding, int level, const char *name, size_t length,
                              const void *caller, uintptr_t stack) {
  call_release();
  pcontrol(level, name, length, caller);
  thread *self = PEEK(plugins_hooked) ? thread_get() : NULL;
  this_thread.inside = stack;
  return self ? hooks_before_pcontrol(self, binding, caller, level) : NULL;
}

void call_close_pcontrol(hook_site *hooks, int error) {
  if (hooks) hooks_after_local(hooks, error);
  call_release();
}
