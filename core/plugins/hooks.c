#include "core/plugins/hooks.h"

#include "core/plugins/piggyback/wire_messages.h"

static void no_hook(const mpitap_call *call) { (void)call; }

static void run_plugin(hook_site *hooks, int number, void (*hook)(const mpitap_call *call)) {
  hooks->call.value = &hooks_of(this_thread.self)->values[number];
  hooks->call.rank = this_process->rank; /* it changes within MPI_Init */
  if (hook) hook(&hooks->call);
}

static void run_each_before(const mpitap_call *call) {
  hook_site *hooks = (hook_site *)call;
  this_context.plain = true;
  for (unsigned left = hooks->wanted; left; left &= left - 1) {
    int number = __builtin_ctz(left);
    hooks_of(this_thread.self)->values[number].integer = 0;
    run_plugin(hooks, number, plugins[number].before);
  }
  this_context.open = call;
  /* MPI-IO may send messages of its own through the wrappers. */
  this_context.plain = call->kind == MPITAP_FILE;
}

/* Waiting for other ranks is time in MPI, and a rank that hangs there should show in its call. */
static void run_waiting_before(const mpitap_call *call) {
  thread *self = this_thread.self;
  call_start(self);
  run_each_before(call);
  call_add_ticks(self, ticks_between(self->record->entered_at, clock_ticks()));
}

static void run_each_after(const mpitap_call *call) {
  hook_site *hooks = (hook_site *)call;
  this_context.plain = true;
  if (PEEK(freed_receives)) wire_sweep_freed();
  for (unsigned left = hooks->wanted; left;) {
    int number = 31 - __builtin_clz(left);
    left ^= 1U << number;
    run_plugin(hooks, number, plugins[number].after);
  }
  this_context.open = NULL;
  this_context.plain = false;
}

static void choose_hooks(hook_site *hooks, const function_info *function) {
  unsigned wanted = hooks->wanted;
  bool is_timed = hooks->call.kind != MPITAP_LOCAL && hooks->call.kind != MPITAP_PCONTROL;
  bool waits = is_timed && PEEK(interest_in[function->id].waits);
  if (!wanted || wanted & (wanted - 1) || waits || piggyback_size ||
      function->kind == FUNCTION_INIT) {
    hooks->before = waits ? run_waiting_before : run_each_before;
    hooks->after = run_each_after;
    return;
  }
  const mpitap_plugin *only = &plugins[__builtin_ctz(wanted)];
  hooks->before = only->before ? only->before : no_hook;
  hooks->after = only->after ? only->after : no_hook;
}

static mpitap_kind kind_of(const function_info *function) {
  if (function == pcontrol_function) return MPITAP_PCONTROL;
  if (function->operation != OPERATION_NONE) return MPITAP_COLLECTIVE;
  switch (function->kind) {
    case FUNCTION_LOCAL: return MPITAP_LOCAL;
    case FUNCTION_WAIT_ALL:
    case FUNCTION_WAIT_ANY:
    case FUNCTION_POLL: return MPITAP_COMPLETION;
    case FUNCTION_ONE_SIDED: return MPITAP_ONE_SIDED;
    case FUNCTION_IO: return MPITAP_FILE;
    default: return MPITAP_OTHER; /* or point-to-point, which its wrapper says */
  }
}

static hook_site *prepare(hook_site *hooks, const function_info *function, call_binding binding,
                          const void *caller, bool recording) {
  hooks->call = (mpitap_call){.size = sizeof hooks->call,
                              .function = function->name,
                              .binding = binding_names[binding],
                              .caller = caller,
                              .value = &hooks->value,
                              .kind = kind_of(function),
                              .starts = function->kind == FUNCTION_START,
                              .rank = this_process->rank,
                              .peer = MPITAP_NO_PEER,
                              .tag = MPITAP_NO_TAG,
                              .source = MPITAP_NO_PEER,
                              .source_tag = MPITAP_NO_TAG,
                              .recording = recording,
                              .comm = MPI_COMM_NULL,
                              .op = MPI_OP_NULL};
  hooks->errno_place = &errno;
  hooks->wanted = ACQUIRE(interest_in[function->id].wanted);
  choose_hooks(hooks, function);
  return hooks;
}

hook_site *hooks_for_site(thread *self, const function_info *function, call_binding binding,
                          const void *caller, bool cached) {
  hook_state *state = hooks_of(self);
  this_context = (plugin_context){0}; /* the last call may have been left by longjmp */
  /* Piggybacking describes a message by its site, where it can. */
  bool piggyback_needs =
      piggyback_size &&
      (!cached || !self->recording || function->kind == FUNCTION_IO || PEEK(receives_get_freed));
  if (!ACQUIRE(interest_in[function->id].wanted) && !piggyback_needs) return NULL;
  if (binding == BINDING_C && site_is_through_binding(&self->sites, caller)) {
    caller = site_user_frame(&self->sites, caller, function->kind == FUNCTION_LOCAL);
    return caller ? prepare(&state->uncached, function, BINDING_CXX, caller, self->recording)
                  : NULL;
  }
  if (cached && !state->cached) state->cached = store_allocate(sizeof(hook_site[SITE_SLOTS]));
  hook_site *hooks = &state->uncached;
  if (cached && state->cached)
    hooks = &state->cached[site_slot_of(&self->sites, caller) - self->sites.cache];
  return prepare(hooks, function, binding, caller, self->recording);
}

void hooks_measure_tick(hook_state *state, uint64_t now) {
  const clock_anchor *first = &this_process->first_anchor;
  state->tick_seconds = 1 / clock_rate(first);
  state->tick_good_until = now + ticks_between(first->ticks, now);
}

hook_site *hooks_before_pcontrol(thread *self, call_binding binding, const void *caller,
                                 int level) {
  hook_site *hooks = &hooks_of(self)->uncached;
  prepare(hooks, pcontrol_function, binding, caller, self->recording)->call.level = level;
  hooks_before(hooks, self);
  return hooks;
}

void hooks_finalize(void) {
  static bool done;
  if (!PEEK(plugins_hooked) || __atomic_exchange_n(&done, true, __ATOMIC_RELAXED)) return;
  KEEP_ERRNO;
  this_context.plain = true;
  for (int number = ACQUIRE(plugin_count); number-- > 0;) {
    if (plugins[number].finalize) plugins[number].finalize();
  }
  this_context.plain = false;
}
