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

uint64_t hooks_bytes(int64_t count, MPI_Datatype type) {
  return count > 0 ? datatype_bytes(count, type) : 0;
}

/* Instrumented routines have no name until the run is read, and guesses may be junk. */
INLINE const char *region_name(const region *open) {
  for (; open && open->parent; open = open->parent) {
    if (likely(PEEK(open->timer->kind) == TIMER_NAMED)) return open->timer->text;
  }
  return "";
}

/* Starts the description. False if no plugin wants the rest; piggybacking needs this much. */
INLINE bool begin_as(uint16_t function, HOOK_SITE, MPI_Comm comm) {
  thread *self = this_thread.self;
  mpitap_call *call = &this_hooks.call;
  const function_hooks *hooks = &hooks_of[function];
  uint8_t wanted = ACQUIRE(hooks->wanted);
  call_binding binding = entry->binding;
  if (unlikely(!site_is_cached(self, entry, caller)) && binding == BINDING_C && self->record) {
    const void *user = site_user_frame(self, caller, hooks->kind == MPITAP_LOCAL);
    if (user != caller) binding = BINDING_CXX;
    if (!user) wanted = 0;
    caller = user;
  }
  call->binding = binding_names[binding];
  call->region = region_name(self->region);
  call->caller = caller;
  this_hooks.open = wanted;
  this_hooks.plain = hooks->kind == MPITAP_FILE; /* MPI-IO may send through the wrappers */
  if (!wanted) return false;
  call->size = sizeof *call;
  call->function = function_table[function].name;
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
  return true;
}

INLINE bool begin(HOOK_SITE, MPI_Comm comm) {
  return begin_as(entry->function, entry, caller, comm);
}

INLINE void run_before(void) {
  KEEP_ERRNO;
  bool was_plain = this_hooks.plain;
  this_hooks.plain = true;
  for (unsigned left = this_hooks.open; left; left &= left - 1) {
    int number = __builtin_ctz(left);
    this_hooks.call.value = &this_hooks.values[number];
    this_hooks.values[number].integer = 0;
    if (plugins[number].before) plugins[number].before(&this_hooks.call);
  }
  this_hooks.plain = was_plain;
}

/* Waiting for other ranks is time in MPI, and a rank that hangs there should show in its call. */
static __attribute__((noinline)) void run_waiting_before(void) {
  thread *self = this_thread.self;
  call_start(self);
  run_before();
  uint64_t ticks = ticks_between(self->record->entered_at, clock_ticks());
  if (!self->recording) return;
  self->site->record->ticks += ticks;
  self->region_record->mpi_ticks += ticks;
}

INLINE void fire(const entry_point *entry) {
  if (unlikely(PEEK(hooks_of[entry->function].waits)) && this_hooks.call.kind != MPITAP_LOCAL) {
    run_waiting_before();
  } else {
    run_before();
  }
}

void hooks_before(HOOK_SITE, MPI_Comm comm) {
  if (begin(entry, caller, comm)) fire(entry);
}

INLINE int world_rank(MPI_Comm comm, int peer) {
  if (peer == MPI_PROC_NULL) return MPITAP_NO_PEER;
  const communicator *known = communicator_if_any(comm);
  this_hooks.peers = known ? known->peers : &unknown_group;
  return group_world_rank(this_hooks.peers, peer);
}

INLINE void describe_sent(mpitap_call *call, int peer, int tag, uint64_t bytes) {
  call->peer = world_rank(call->comm, peer);
  call->tag = tag;
  call->bytes = call->bytes_sent = peer == MPI_PROC_NULL ? 0 : bytes;
}

INLINE void describe_wanted(mpitap_call *call, int source, int tag, uint64_t room) {
  call->source = world_rank(call->comm, source);
  call->source_tag = tag == MPI_ANY_TAG ? MPITAP_ANY_TAG : tag;
  call->bytes_received = source == MPI_PROC_NULL ? 0 : room;
}

INLINE void lead_with_source(mpitap_call *call) {
  call->peer = call->source;
  call->tag = call->source_tag;
  call->bytes = call->bytes_received;
}

void hooks_before_send(HOOK_SITE, MPI_Comm comm, int peer, int tag, uint64_t bytes) {
  if (!begin(entry, caller, comm)) return;
  this_hooks.call.kind = MPITAP_SEND;
  describe_sent(&this_hooks.call, peer, tag, bytes);
  fire(entry);
}

INLINE void before_wanting(HOOK_SITE, mpitap_kind kind, MPI_Comm comm, int peer, int tag,
                           uint64_t room) {
  if (!begin(entry, caller, comm)) return;
  this_hooks.call.kind = kind;
  describe_wanted(&this_hooks.call, peer, tag, room);
  lead_with_source(&this_hooks.call);
  fire(entry);
}

void hooks_before_receive(HOOK_SITE, MPI_Comm comm, int peer, int tag, uint64_t room) {
  before_wanting(entry, caller, MPITAP_RECEIVE, comm, peer, tag, room);
}

void hooks_before_probe(HOOK_SITE, MPI_Comm comm, int peer, int tag) {
  before_wanting(entry, caller, MPITAP_PROBE, comm, peer, tag, 0);
}

void hooks_before_sendrecv(HOOK_SITE, MPI_Comm comm, int peer, int tag, uint64_t bytes, int source,
                           int source_tag, uint64_t room) {
  if (!begin(entry, caller, comm)) return;
  this_hooks.call.kind = MPITAP_SENDRECV;
  describe_sent(&this_hooks.call, peer, tag, bytes);
  describe_wanted(&this_hooks.call, source, source_tag, room);
  fire(entry);
}

void hooks_before_matched(HOOK_SITE) {
  if (!begin(entry, caller, MPI_COMM_NULL)) return;
  const thread *self = this_thread.self;
  const request *matched = self->scratch_used ? watched_of(self)->entry : NULL;
  mpitap_call *call = &this_hooks.call;
  call->kind = MPITAP_RECEIVE;
  if (matched) {
    envelope message = request_envelope(matched);
    call->source = message.peer;
    call->source_tag = message.tag;
    call->bytes_received = message.bytes;
    lead_with_source(call);
  }
  fire(entry);
}

void hooks_before_collective(HOOK_SITE, const collective_arguments *given, MPI_Op op) {
  if (!begin(entry, caller, given->comm)) return;
  mpitap_call *call = &this_hooks.call;
  communicator *known = communicator_if_any(given->comm);
  call->op = op;
  if (known) {
    envelope about = collective_describe(given, known, &call->bytes_received);
    call->peer = about.peer;
    call->bytes_sent = about.bytes;
    call->bytes = about.bytes > call->bytes_received ? about.bytes : call->bytes_received;
  }
  fire(entry);
}

void hooks_before_transfer(HOOK_SITE, uint64_t handle, int peer, uint64_t sent, uint64_t received) {
  if (!begin(entry, caller, MPI_COMM_NULL)) return;
  mpitap_call *call = &this_hooks.call;
  if (call->kind == MPITAP_ONE_SIDED) {
    const communicator *window = communicator_find(handle);
    call->peer = group_world_rank(window ? window->peers : &unknown_group, peer);
    if (peer == MPI_PROC_NULL) sent = received = 0;
  }
  call->bytes_sent = sent;
  call->bytes_received = received;
  call->bytes = sent > received ? sent : received;
  fire(entry);
}

void hooks_before_pcontrol(HOOK_SITE, int level, bool through_cxx) {
  if (!begin_as(pcontrol_function, entry, caller, MPI_COMM_NULL)) return;
  if (through_cxx) this_hooks.call.binding = binding_names[BINDING_CXX];
  this_hooks.call.level = level;
  this_hooks.call.recording = PEEK(switches.recording);
  run_before();
}

/* The clock's rate is measured anew each time that the process has doubled its age. */
INLINE double seconds_of(const thread *self) {
  static uint64_t good_until;
  static double per_tick;
  double factor;
  if (unlikely(self->left_at >= ACQUIRE(good_until))) {
    const clock_anchor *first = &this_process->first_anchor;
    factor = 1 / clock_rate(first);
    __atomic_store(&per_tick, &factor, __ATOMIC_RELAXED);
    PUBLISH(good_until, self->left_at + ticks_between(first->ticks, self->left_at));
  }
  __atomic_load(&per_tick, &factor, __ATOMIC_RELAXED);
  return (double)(int64_t)self->ticks * factor;
}

INLINE void run_after(unsigned left, int error) {
  KEEP_ERRNO;
  mpitap_call *call = &this_hooks.call;
  call->error = error;
  call->rank = this_process->rank;
  if (call->kind != MPITAP_LOCAL && call->kind != MPITAP_PCONTROL)
    call->seconds = seconds_of(this_thread.self);
  this_hooks.open = 0;
  this_hooks.plain = true;
  do {
    int number = 31 - __builtin_clz(left);
    left ^= 1U << number;
    call->value = &this_hooks.values[number];
    if (plugins[number].after) plugins[number].after(call);
  } while (left);
}

void hooks_after(int error) {
  if (unlikely(PEEK(freed_receives))) parcels_sweep();
  if (this_hooks.open) run_after(this_hooks.open, error);
  this_hooks.plain = false;
}

void hooks_after_status(int error, const any_status *status) {
  mpitap_call *call = &this_hooks.call;
  if (this_hooks.open && error == MPI_SUCCESS) {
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
