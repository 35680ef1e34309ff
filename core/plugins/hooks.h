/* Runs the plugins' hooks: within the call, as far as nesting goes, but outside the time that is
 * measured. A wrapper that has a hook_site completes its description, and calls one `before` and
 * one `after`. */
#ifndef MPITAP_CORE_PLUGINS_HOOKS_H
#define MPITAP_CORE_PLUGINS_HOOKS_H

#include "core/plugins/context.h"
#include "core/profile/call.h"

/* One thread's hooks for one call site. Most of a description is the same in every call from there,
 * so it is kept, and a call writes only what its arguments say. */
typedef struct hook_site {
  mpitap_call call;
  /* A plugin's own, if it is the only one and needs no more; else they run each plugin's. */
  void (*before)(const mpitap_call *call), (*after)(const mpitap_call *call);
  int *errno_place;
  mpitap_value value;
  uint8_t wanted; /* a bit for each plugin */
} hook_site;

typedef struct hook_state {
  hook_site *cached; /* one for each slot of the thread's cache of sites */
  /* The length of a tick is measured anew each time that the process has doubled its age. */
  double tick_seconds;
  uint64_t tick_good_until;
  hook_site uncached;
  mpitap_value values[MOST_PLUGINS];
} hook_state;

THREAD_PART(hook_state, hooks)

/* Null if calls from there need none. `cached` says that the thread has just cached the site; the
 * result is then good for as long as that lasts, unless it is the thread's `uncached`. */
hook_site *hooks_for_site(thread *self, const function_info *function, call_binding binding,
                          const void *caller, bool cached);

INLINE void hook_run(hook_site *hooks, void (*hook)(const mpitap_call *call)) {
  int saved_errno = *hooks->errno_place;
  hook(&hooks->call);
  *hooks->errno_place = saved_errno;
}

STEP void hooks_before(hook_site *hooks, const thread *self) {
  hooks->call.region = region_name(self->regions.current);
  hooks->call.seconds = 0;
  hooks->call.error = MPI_SUCCESS;
  hooks->value.integer = 0;
  hook_run(hooks, hooks->before);
}

STEP void hooks_after_local(hook_site *hooks, int error) {
  hooks->call.error = error;
  hook_run(hooks, hooks->after);
}

COLD void hooks_measure_tick(hook_state *state, uint64_t now);

STEP void hooks_after(hook_site *hooks, thread *self, int error) {
  hook_state *state = hooks_of(self);
  if (unlikely(self->left_at >= state->tick_good_until)) hooks_measure_tick(state, self->left_at);
  hooks->call.seconds = (double)(int64_t)self->ticks * state->tick_seconds;
  hooks_after_local(hooks, error);
}

/* Gives the hooks whose `after` is due, or null. */
hook_site *hooks_before_pcontrol(thread *self, call_binding binding, const void *caller, int level);

/* Runs each plugin's `finalize`, the first time. */
void hooks_finalize(void);

#endif
