/* Runs the plugins' hooks: within the call, as far as nesting goes, but outside the time that is
 * measured. A wrapper gets a hook_site, completes its description, and calls one `before` and one
 * `after`. */
#ifndef MPITAP_CORE_PLUGINS_HOOKS_H
#define MPITAP_CORE_PLUGINS_HOOKS_H

#include "core/mpi/entry/entry.h"
#include "core/plugins/registry.h"
#include "core/profile/regions.h"

#define HOOKED unlikely(PEEK(plugins_hooked))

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
  bool plain;      /* messages are now a plugin's or MPI's own, and carry nothing */
  bool awaits_c;   /* a Fortran call is to be carried by the C call that MPI makes of it */
  hook_site *open; /* in a general body */
  /* The length of a tick is measured anew each time that the process has doubled its age. */
  double tick_seconds;
  uint64_t tick_good_until;
  hook_site uncached;
  mpitap_value values[MOST_PLUGINS];
} hook_state;

extern HIDDEN _Thread_local hook_state this_hooks __attribute__((tls_model("initial-exec")));

extern HIDDEN const char binding_names[][8];

/* Gives a site that has just been cached its hooks, for the quick body. */
void hooks_cache(thread *self, const entry_point *entry, const void *caller);

/* When MPI has started, and piggybacking is settled. */
void hooks_learn_rank(int rank);

const char *region_name_slowly(const region *open);

INLINE const char *region_name(const region *open) {
  return likely(open) && likely(open->name) ? open->name : region_name_slowly(open);
}

INLINE void hook_run(hook_site *hooks, void (*hook)(const mpitap_call *call)) {
  int saved_errno = *hooks->errno_place;
  hook(&hooks->call);
  *hooks->errno_place = saved_errno;
}

INLINE void hooks_before(hook_site *hooks, const thread *self) {
  hooks->call.region = region_name(self->regions.current);
  hooks->call.seconds = 0;
  hooks->call.error = MPI_SUCCESS;
  hooks->value.integer = 0;
  hook_run(hooks, hooks->before);
}

INLINE void hooks_after_local(hook_site *hooks, int error) {
  hooks->call.error = error;
  hook_run(hooks, hooks->after);
}

COLD void hooks_measure_tick(uint64_t now);

INLINE void hooks_after(hook_site *hooks, const thread *self, int error) {
  if (unlikely(self->left_at >= this_hooks.tick_good_until)) hooks_measure_tick(self->left_at);
  hooks->call.seconds = (double)(int64_t)self->ticks * this_hooks.tick_seconds;
  hooks_after_local(hooks, error);
}

/* For a general body, if HOOKED. hooks_open gives null if no plugin wants the call, and then needs
 * no `before`; it needs its `after` either way. */
hook_site *hooks_open(const entry_point *entry, const void *caller);
void hooks_before_slowly(hook_site *hooks);
void hooks_after_slowly(int error);

void hooks_before_pcontrol(call_binding binding, const void *caller, int level);

#endif
