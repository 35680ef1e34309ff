#include "core/plugins/hooks.h"

#include "core/plugins/piggyback/parcels.h"
#include "core/profile/call.h"

_Thread_local hook_state this_hooks;

const char binding_names[][8] = {
    [BINDING_C] = "c", [BINDING_CXX] = "cxx", [BINDING_FORTRAN] = "fortran", [BINDING_F08] = "f08"};

/* Instrumented routines have no name until the run is read, and guesses may be junk. */
const char *region_name_slowly(const region *open) {
  for (; open && open->parent; open = open->parent) {
    if (PEEK(open->timer->kind) == TIMER_NAMED) return open->timer->text;
  }
  return "";
}

static bool is_timed(const mpitap_call *call) {
  return call->kind != MPITAP_LOCAL && call->kind != MPITAP_PCONTROL;
}

/* MPI-IO may send messages of its own through the wrappers. */
static void before_mpi(const mpitap_call *call) { this_hooks.plain = call->kind == MPITAP_FILE; }

static void after_mpi(void) {
  this_hooks.plain = false;
  if (PEEK(freed_receives)) parcels_sweep();
}

static void no_hook(const mpitap_call *call) { (void)call; }

static void run_each_before(const mpitap_call *call) {
  hook_site *hooks = (hook_site *)call;
  this_hooks.plain = true;
  for (unsigned left = hooks->wanted; left; left &= left - 1) {
    int number = __builtin_ctz(left);
    hooks->call.value = &this_hooks.values[number];
    hooks->call.value->integer = 0;
    if (plugins[number].before) plugins[number].before(call);
  }
  before_mpi(call);
}

/* Waiting for other ranks is time in MPI, and a rank that hangs there should show in its call. */
static void run_waiting_before(const mpitap_call *call) {
  thread *self = this_thread.self;
  call_start(self, clock_ticks());
  run_each_before(call);
  uint64_t ticks = ticks_between(self->record->entered_at, clock_ticks());
  if (!self->recording) return;
  self->site->record->ticks += ticks;
  call_add_mpi_ticks(self, ticks);
}

static void run_each_after(const mpitap_call *call) {
  hook_site *hooks = (hook_site *)call;
  after_mpi();
  this_hooks.plain = true;
  for (unsigned left = hooks->wanted; left;) {
    int number = 31 - __builtin_clz(left);
    left ^= 1U << number;
    hooks->call.value = &this_hooks.values[number];
    if (plugins[number].after) plugins[number].after(call);
  }
  this_hooks.plain = false;
}

static void choose_hooks(hook_site *hooks, const function_hooks *function) {
  unsigned wanted = hooks->wanted = ACQUIRE(function->wanted);
  bool waits = PEEK(function->waits) && is_timed(&hooks->call);
  if (!wanted || wanted & (wanted - 1) || waits || piggyback_size) {
    hooks->before = waits ? run_waiting_before : run_each_before;
    hooks->after = run_each_after;
    return;
  }
  const mpitap_plugin *only = &plugins[__builtin_ctz(wanted)];
  hooks->before = only->before ? only->before : no_hook;
  hooks->after = only->after ? only->after : no_hook;
}

static void prepare(hook_site *hooks, uint16_t id, call_binding binding, const void *caller) {
  const function_hooks *function = &hooks_of[id];
  mpitap_call *call = &hooks->call;
  call->size = sizeof *call;
  call->function = function->name;
  call->binding = binding_names[binding];
  call->caller = caller;
  call->value = &hooks->value;
  call->bytes = call->bytes_sent = call->bytes_received = 0;
  call->kind = function->kind;
  call->starts = function->starts;
  call->rank = this_process->rank;
  call->peer = call->source = MPITAP_NO_PEER;
  call->tag = call->source_tag = MPITAP_NO_TAG;
  call->level = 0;
  call->recording = this_thread.self->recording;
  call->comm = MPI_COMM_NULL;
  call->op = MPI_OP_NULL;
  hooks->errno_place = &errno;
  choose_hooks(hooks, function);
}

void hooks_cache(thread *self, const entry_point *entry, const void *caller) {
  site_slot *slot = site_slot_of(&self->sites, caller);
  if (!self->recording || !site_slot_holds(slot, entry, caller)) return;
  if (!ACQUIRE(hooks_of[entry->function].wanted) && !PEEK(receives_get_freed)) return;
  if (!self->hook_sites) self->hook_sites = store_allocate(sizeof(hook_site[CACHE_SLOTS]));
  if (!self->hook_sites) {
    slot->caller = NULL; /* leaves the site to the general body */
    return;
  }
  slot->hooks = &self->hook_sites[slot - self->sites.cache];
  prepare(slot->hooks, entry->function, entry->binding, caller);
}

void hooks_learn_rank(int rank) {
  if (this_hooks.open) this_hooks.open->call.rank = rank; /* for the `after` of MPI_Init */
  STORE_LOCKED;
  epoch_advance();
}

void hooks_measure_tick(uint64_t now) {
  const clock_anchor *first = &this_process->first_anchor;
  this_hooks.tick_seconds = 1 / clock_rate(first);
  this_hooks.tick_good_until = now + ticks_between(first->ticks, now);
}

/* Takes the description of a C call back through any MPI:: method, to the program. */
static void see_through_binding(hook_site *hooks, thread *self) {
  mpitap_call *call = &hooks->call;
  if (!site_is_through_binding(&self->sites, call->caller)) return;
  call->binding = binding_names[BINDING_CXX];
  call->caller = site_user_frame(&self->sites, call->caller, call->kind == MPITAP_LOCAL);
  if (!call->caller) hooks->wanted = 0;
}

hook_site *hooks_open(const entry_point *entry, const void *caller) {
  thread *self = this_thread.self;
  const site_slot *slot = site_slot_of(&self->sites, caller);
  hook_site *hooks = site_slot_holds(slot, entry, caller) ? slot->hooks : NULL;
  if (!hooks) {
    hooks = &this_hooks.uncached;
    prepare(hooks, entry->function, entry->binding, caller);
    if (entry->binding == BINDING_C) see_through_binding(hooks, self);
  }
  hooks->call.rank = this_process->rank; /* MPI_Init has just learnt it from the launcher */
  this_hooks.open = hooks;
  before_mpi(&hooks->call);
  return hooks->wanted ? hooks : NULL;
}

void hooks_before_slowly(hook_site *hooks) { hooks_before(hooks, this_thread.self); }

void hooks_after_slowly(int error) {
  hook_site *hooks = this_hooks.open;
  if (!hooks) return; /* the first plugin was added during this call */
  this_hooks.plain = true;
  if (!hooks->wanted) {
    after_mpi();
  } else if (is_timed(&hooks->call)) {
    hooks_after(hooks, this_thread.self, error);
  } else {
    hooks_after_local(hooks, error);
  }
  this_hooks.plain = false;
  this_hooks.open = NULL;
}

void hooks_before_pcontrol(call_binding binding, const void *caller, int level) {
  hook_site *hooks = this_hooks.open = &this_hooks.uncached;
  prepare(hooks, pcontrol_function, binding, caller);
  hooks->call.level = level;
  hooks->call.recording = process_is_recording();
  if (hooks->wanted) hooks_before_slowly(hooks);
}
