/* The hot path: the steps of one recorded call, once its site is known.
 *
 *   call_open, [call_about], call_start, the call itself, call_stop, [accounts], call_close
 *
 * Each step, here and in core/mpi, is written once and compiled in several ways. A generated file
 * says which by a macro; core/mpi/entry/wrapper.h tells when each is used. */
#ifndef MPITAP_CORE_PROFILE_CALL_H
#define MPITAP_CORE_PROFILE_CALL_H

#include "core/profile/thread.h"

#ifdef STEPS_ARE_CALLED
#define STEP static NOINLINE __attribute__((unused))
#else
#define STEP INLINE
#endif

typedef enum body_form {
  BODY_NONE,
  BODY_GENERAL,
  BODY_FULL,
  BODY_PLAIN,
  BODY_PAUSED,
  BODY_STREAK
} body_form;

#ifndef COMPILED_FORM
#define COMPILED_FORM BODY_GENERAL
#endif

enum {
  IS_QUICK = COMPILED_FORM >= BODY_FULL,
  IS_PLAIN = COMPILED_FORM >= BODY_PLAIN,
  IS_PAUSED = COMPILED_FORM == BODY_PAUSED,
  IS_STREAK = COMPILED_FORM == BODY_STREAK
};

INLINE bool is_recording(const thread *self) {
  return IS_QUICK && !IS_STREAK ? !IS_PAUSED : self->recording;
}
INLINE bool is_tracing(const thread *self) { return !IS_PLAIN && self->tracing; }
INLINE bool is_counting(const thread *self) { return IS_QUICK ? is_tracing(self) : self->counting; }

/* A function that sets `this_thread.inside` to its STACK_ADDRESS is marked OPENS_CALLS, so that a
 * walk up the stack can tell whether it is still there. */
#define OPENS_CALLS __attribute__((section("mpitap_wrappers"), noinline))

/* All that a local call needs. End it with call_release. */
INLINE void call_count(const site *where) { where->record->calls++; }

INLINE void call_release(void) { this_thread.inside = 0; }

STEP void call_open(thread *self, site *where) {
  call_count(where);
  self->site = where;
  if (!IS_STREAK) self->record->site = where->id;
}

/* The arguments that say what the call waits for, as the program gave them. */
INLINE void call_about(thread *self, uint64_t handle, int peer, int tag) {
  if (IS_STREAK) return;
  thread_record *record = self->record;
  record->handle = handle;
  record->peer = peer;
  record->tag = tag;
}

INLINE void call_about_receive(thread *self, int source, int tag) {
  self->record->receive_peer = source;
  self->record->receive_tag = tag;
}

INLINE uint64_t call_clock(void) { return IS_QUICK ? clock_counter_ticks() : clock_ticks(); }

STEP void call_start(thread *self) {
  if (!IS_STREAK) PUBLISH(self->record->entered_at, call_clock());
}

/* While nothing wants its time, a call keeps only its start, which shows where a rank hangs. */
STEP void call_stop(thread *self) {
  if (IS_STREAK) return;
  uint64_t now = IS_PAUSED ? self->record->entered_at : call_clock();
  self->left_at = now;
  self->ticks = ticks_between(self->record->entered_at, now);
}

INLINE void call_end(thread_record *record) {
  PUBLISH(record->entered_at, 0);
  SIGNAL_FENCE();
  call_release();
}

INLINE void call_add_ticks(thread *self, uint64_t ticks) {
  if (!is_recording(self)) return;
  self->site->record->ticks += ticks;
  self->regions.record->mpi_ticks += ticks;
  self->mpi_ticks += ticks;
}

INLINE void call_keep_longest(const thread *self) {
  site_record *counts = self->site->record;
  if (unlikely(self->ticks > counts->longest_ticks)) counts->longest_ticks = self->ticks;
}

STEP void call_close(thread *self) {
  thread_record *record = self->record;
  uint64_t left = self->left_at;
  call_keep_longest(self);
  call_add_ticks(self, self->ticks);
  record->left_at = left;
  if (is_tracing(self)) trace_call(&self->trace, self->site->id, record->entered_at, left);
  call_end(record);
}

INLINE bool call_follows_poll(const thread *self) {
  return self->record->polled_at > self->record->left_at;
}

/* The time to share among the partners of the open call: its own, and that of the run of failed
 * polls that it ends. */
INLINE uint64_t call_waited(const thread *self) {
  if (!is_recording(self)) return 0;
  return self->ticks + (unlikely(call_follows_poll(self)) ? self->record->polling_ticks : 0);
}

#endif
