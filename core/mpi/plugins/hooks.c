#include "core/mpi/plugins/hooks.h"

#include "core/clock.h"
#include "core/mpi/piggyback/parcels.h"
#include "core/mpi/wrapper.h"
#include "core/regions.h"

_Static_assert((int)MPITAP_NO_PEER == RANK_NONE && (int)MPITAP_ANY_PEER == RANK_ANY &&
                   (int)MPITAP_UNKNOWN_PEER == RANK_UNKNOWN && (int)MPITAP_ANY_TAG == TAG_ANY,
               "plugins get the recorder's stand-ins");

_Thread_local hook_state this_hooks;

static const char binding_names[][8] = {
    [BINDING_C] = "c", [BINDING_CXX] = "cxx", [BINDING_FORTRAN] = "fortran", [BINDING_F08] = "f08"};

INLINE uint64_t bytes_of(int64_t count, MPI_Datatype type) {
  return count > 0 ? datatype_bytes(count, type) : 0;
}

uint64_t hooks_bytes(int64_t count, MPI_Datatype type) { return bytes_of(count, type); }

/* Hidden from the compiler, which would work out the thread's address again after each branch. */
INLINE hook_state *own_state(void) {
  hook_state *state = &this_hooks;
  __asm__("" : "+r"(state));
  return state;
}

/* Instrumented routines have no name until the run is read, and guesses may be junk. */
INLINE const char *region_name(const region *open) {
  for (; open && open->parent; open = open->parent) {
    if (likely(PEEK(open->timer->kind) == TIMER_NAMED)) return open->timer->text;
  }
  return "";
}

/* Starts the description. Piggybacking needs this much even if no plugin wants the call. */
INLINE hook_state *begin(HOOK_SITE, MPI_Comm comm) {
  const thread *self = this_thread.self;
  const function_hooks *hooks = &hooks_of[entry.function];
  hook_state *state = own_state();
  mpitap_call *call = &state->call;
  call->function = hooks->name;
  call->binding = binding_names[entry.binding];
  call->region = region_name(self->region);
  call->caller = caller;
  call->bytes = call->bytes_sent = call->bytes_received = 0;
  call->seconds = 0;
  call->kind = hooks->kind;
  call->starts = hooks->starts;
  call->rank = this_process->rank;
  call->error = MPI_SUCCESS;
  call->peer = call->source = MPITAP_NO_PEER;
  call->tag = call->source_tag = MPITAP_NO_TAG;
  call->level = 0;
  call->recording = self->recording;
  call->comm = comm;
  call->op = MPI_OP_NULL;
  return state;
}

INLINE bool is_wanted(hook_entry entry) { return PEEK(hooks_of[entry.function].wanted); }

INLINE void enter_plugins(hook_state *state) {
  state->saved_errno = *state->errno_place;
  state->plain = true;
}

/* MPI-IO may send messages of its own through the wrappers. */
INLINE void leave_plugins(hook_state *state, bool mpi_comes_next) {
  *state->errno_place = state->saved_errno;
  state->plain = mpi_comes_next && state->call.kind == MPITAP_FILE;
}

static void run_each_before(hook_state *state) {
  enter_plugins(state);
  for (unsigned left = state->open; left; left &= left - 1) {
    int number = __builtin_ctz(left);
    state->call.value = &state->values[number];
    state->values[number].integer = 0;
    if (plugins[number].before) plugins[number].before(&state->call);
  }
  leave_plugins(state, true);
}

/* Waiting for other ranks is time in MPI, and a rank that hangs there should show in its call. */
static void run_waiting_before(hook_state *state, thread *self) {
  call_start(self);
  run_each_before(state);
  uint64_t ticks = ticks_between(self->record->entered_at, clock_ticks());
  if (!self->recording) return;
  self->site->record->ticks += ticks;
  self->region_record->mpi_ticks += ticks;
}

INLINE bool is_timed(const mpitap_call *call) {
  return call->kind != MPITAP_LOCAL && call->kind != MPITAP_PCONTROL;
}

/* Only a return address in the program itself is ever cached. */
INLINE bool is_in_program(const thread *self, const void *caller) {
  return self->site_keys[site_slot_of(caller)].caller == caller;
}

static __attribute__((noinline)) void fire_slowly(hook_state *state, hook_entry entry) {
  thread *self = this_thread.self;
  mpitap_call *call = &state->call;
  const function_hooks *hooks = &hooks_of[entry.function];
  call->size = sizeof *call;
  state->errno_place = &errno;
  state->only = NULL;
  state->open = ACQUIRE(hooks->wanted);
  if (entry.binding == BINDING_C && self->record && !is_in_program(self, call->caller)) {
    const void *user = site_user_frame(self, call->caller, call->kind == MPITAP_LOCAL);
    if (site_is_through_binding(self, call->caller)) call->binding = binding_names[BINDING_CXX];
    if (!user) state->open = 0;
    call->caller = user;
  }
  if (PEEK(hooks->waits) && is_timed(call)) {
    run_waiting_before(state, self);
  } else {
    run_each_before(state);
  }
}

INLINE void fire(hook_state *state, hook_entry entry) {
  const mpitap_plugin *only = ACQUIRE(hooks_of[entry.function].only);
  if (unlikely(!only) || unlikely(!state->errno_place) ||
      unlikely(!is_in_program(this_thread.self, state->call.caller)))
    return fire_slowly(state, entry);
  state->only = only;
  state->call.value = state->values;
  state->values->integer = 0;
  enter_plugins(state);
  if (likely(only->before)) only->before(&state->call);
  leave_plugins(state, true);
}

void hooks_before(HOOK_SITE, MPI_Comm comm) { fire(begin(entry, caller, comm), entry); }

INLINE int world_rank(hook_state *state, int peer) {
  const communicator *known = communicator_if_any(state->call.comm);
  state->peers = known ? known->peers : &unknown_group;
  return group_world_rank(state->peers, peer);
}

INLINE void describe_sent(hook_state *state, int peer, int tag, int64_t count, MPI_Datatype type) {
  mpitap_call *call = &state->call;
  call->tag = tag;
  if (peer == MPI_PROC_NULL) return;
  call->peer = world_rank(state, peer);
  call->bytes = call->bytes_sent = bytes_of(count, type);
}

INLINE void describe_wanted(hook_state *state, int source, int tag, int64_t count,
                            MPI_Datatype type) {
  mpitap_call *call = &state->call;
  call->source_tag = tag == MPI_ANY_TAG ? MPITAP_ANY_TAG : tag;
  if (source == MPI_PROC_NULL) return;
  call->source = world_rank(state, source);
  call->bytes_received = bytes_of(count, type);
}

INLINE void lead_with_source(mpitap_call *call) {
  call->peer = call->source;
  call->tag = call->source_tag;
  call->bytes = call->bytes_received;
}

void hooks_before_send(HOOK_SITE, MPI_Comm comm, int peer, int tag, int64_t count,
                       MPI_Datatype type) {
  hook_state *state = begin(entry, caller, comm);
  state->call.kind = MPITAP_SEND;
  if (is_wanted(entry)) describe_sent(state, peer, tag, count, type);
  fire(state, entry);
}

INLINE void before_wanting(HOOK_SITE, mpitap_kind kind, message_arguments given) {
  hook_state *state = begin(entry, caller, given.comm);
  state->call.kind = kind;
  if (is_wanted(entry)) describe_wanted(state, given.peer, given.tag, given.count, given.type);
  lead_with_source(&state->call);
  fire(state, entry);
}

void hooks_before_receive(HOOK_SITE, MPI_Comm comm, int peer, int tag, int64_t count,
                          MPI_Datatype type) {
  before_wanting(entry, caller, MPITAP_RECEIVE, MESSAGE(count, type, peer, tag, comm));
}

void hooks_before_probe(HOOK_SITE, MPI_Comm comm, int peer, int tag) {
  before_wanting(entry, caller, MPITAP_PROBE, MESSAGE(0, MPI_BYTE, peer, tag, comm));
}

void hooks_before_sendrecv(HOOK_SITE, MPI_Comm comm, int peer, int tag, uint64_t bytes, int source,
                           int source_tag, uint64_t room) {
  hook_state *state = begin(entry, caller, comm);
  state->call.kind = MPITAP_SENDRECV;
  describe_sent(state, peer, tag, (int64_t)bytes, MPI_BYTE);
  describe_wanted(state, source, source_tag, (int64_t)room, MPI_BYTE);
  fire(state, entry);
}

void hooks_before_matched(HOOK_SITE) {
  hook_state *state = begin(entry, caller, MPI_COMM_NULL);
  const thread *self = this_thread.self;
  const request *matched = self->scratch_used ? watched_of(self)->entry : NULL;
  mpitap_call *call = &state->call;
  call->kind = MPITAP_RECEIVE;
  if (matched) {
    envelope message = request_envelope(matched);
    call->source = message.peer;
    call->source_tag = message.tag;
    call->bytes_received = message.bytes;
    lead_with_source(call);
  }
  fire(state, entry);
}

void hooks_before_collective(HOOK_SITE, const collective_arguments *given, MPI_Op op) {
  hook_state *state = begin(entry, caller, given->comm);
  mpitap_call *call = &state->call;
  communicator *known = is_wanted(entry) ? communicator_if_any(given->comm) : NULL;
  call->op = op;
  if (known) {
    envelope about = collective_describe(given, known, &call->bytes_received);
    call->peer = about.peer;
    call->bytes_sent = about.bytes;
    call->bytes = about.bytes > call->bytes_received ? about.bytes : call->bytes_received;
  }
  fire(state, entry);
}

void hooks_before_transfer(HOOK_SITE, uint64_t handle, int peer, uint64_t sent, uint64_t received) {
  hook_state *state = begin(entry, caller, MPI_COMM_NULL);
  mpitap_call *call = &state->call;
  if (call->kind == MPITAP_ONE_SIDED) {
    const communicator *window = communicator_find(handle);
    call->peer = group_world_rank(window ? window->peers : &unknown_group, peer);
    if (peer == MPI_PROC_NULL) sent = received = 0;
  }
  call->bytes_sent = sent;
  call->bytes_received = received;
  call->bytes = sent > received ? sent : received;
  fire(state, entry);
}

void hooks_before_pcontrol(HOOK_SITE, int level, bool through_cxx) {
  entry.function = pcontrol_function;
  if (through_cxx) entry.binding = BINDING_CXX;
  hook_state *state = begin(entry, caller, MPI_COMM_NULL);
  state->call.level = level;
  state->call.recording = PEEK(switches.recording);
  fire(state, entry);
}

/* The clock's rate is measured anew each time that the process has doubled its age. */
static __attribute__((noinline)) void measure_tick(hook_state *state, uint64_t now) {
  const clock_anchor *first = &this_process->first_anchor;
  state->tick_seconds = 1 / clock_rate(first);
  state->tick_known_until = now + ticks_between(first->ticks, now);
}

INLINE void describe_outcome(hook_state *state, int error) {
  state->call.error = error;
  if (!is_timed(&state->call)) return;
  const thread *self = this_thread.self;
  if (unlikely(self->left_at >= state->tick_known_until)) measure_tick(state, self->left_at);
  state->call.seconds = (double)(int64_t)this_thread.self->ticks * state->tick_seconds;
}

static __attribute__((noinline)) void run_each_after(hook_state *state, int error) {
  if (PEEK(freed_receives)) parcels_sweep();
  unsigned left = state->only ? 1U << (state->only - plugins) : state->open;
  state->plain = false;
  if (!left) return;
  describe_outcome(state, error);
  enter_plugins(state);
  for (int number = MOST_PLUGINS - 1; left; number--) {
    if (!(left >> number & 1)) continue;
    left ^= 1U << number;
    if (!state->only) state->call.value = &state->values[number];
    if (plugins[number].after) plugins[number].after(&state->call);
  }
  state->only = NULL;
  state->open = 0;
  leave_plugins(state, false);
}

void hooks_after(int error) {
  hook_state *state = own_state();
  if (unlikely(!state->only) || unlikely(PEEK(freed_receives))) return run_each_after(state, error);
  describe_outcome(state, error);
  void (*after)(const mpitap_call *) = state->only->after;
  state->only = NULL;
  enter_plugins(state);
  if (likely(after)) after(&state->call);
  leave_plugins(state, false);
}

void hooks_after_status(int error, const any_status *status) {
  mpitap_call *call = &this_hooks.call;
  if ((this_hooks.only || this_hooks.open) && error == MPI_SUCCESS) {
    if (call->kind == MPITAP_FILE) {
      call->bytes = call->bytes_received = status_bytes(status);
    } else if (call->source != MPITAP_NO_PEER) {
      if (call->source == MPITAP_ANY_PEER)
        call->source = group_world_rank(this_hooks.peers, status->MPI_SOURCE);
      call->source_tag = status->MPI_TAG;
      call->bytes_received = status_bytes(status);
      if (call->kind != MPITAP_SENDRECV) lead_with_source(call);
    }
  }
  hooks_after(error);
}
