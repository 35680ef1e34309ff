/* The hot path: the steps of one recorded call, once its site is known.
 *
 *   call_open, [call_about], call_start, the call itself, call_stop, [accounts], call_close */
#ifndef MPITAP_CORE_PROFILE_CALL_H
#define MPITAP_CORE_PROFILE_CALL_H

#include "core/profile/thread_pool.h"

/* Whether a function at this STACK_ADDRESS runs within a call that is already open. */
INLINE bool call_is_nested(uintptr_t stack) { return unlikely(stack < this_thread.inside); }

/* The same, or recording is off and nothing else wants calls. */
INLINE bool call_is_idle(uintptr_t stack) {
  return unlikely(stack < (this_thread.inside | PEEK(calls_unwanted)));
}

/* All that a local call needs. End it with call_release. */
INLINE void call_count(site *where, uintptr_t stack) {
  this_thread.inside = stack;
  where->record->calls++;
}

INLINE void call_release(void) { this_thread.inside = 0; }

INLINE void call_open(thread *self, site *where, uintptr_t stack) {
  call_count(where, stack);
  self->site = where;
  self->record->site = where->id;
}

/* The arguments that say what the call waits for, as the program gave them. */
INLINE void call_about(thread *self, uint64_t handle, int peer, int tag) {
  thread_record *record = self->record;
  record->handle = handle;
  record->peer = peer;
  record->tag = tag;
}

INLINE void call_start(thread *self, uint64_t now) {
  thread_record *record = self->record;
  PUBLISH(record->entered_at, now);
}

INLINE void call_stop(thread *self, uint64_t now) {
  self->left_at = now;
  self->ticks = ticks_between(self->record->entered_at, now);
}

INLINE void call_end(thread_record *record) {
  PUBLISH(record->entered_at, 0);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  call_release();
}

/* Only while the thread is recording. */
INLINE void call_add_mpi_ticks(thread *self, uint64_t ticks) {
  self->regions.record->mpi_ticks += ticks;
  self->mpi_ticks += ticks;
}

INLINE void call_keep_longest(site_record *counts, uint64_t ticks) {
  if (unlikely(ticks > counts->longest_ticks)) counts->longest_ticks = ticks;
}

/* The switches are parameters, for a caller that knows them. */
INLINE void call_close_as(thread *self, bool recording, bool tracing) {
  thread_record *record = self->record;
  site_record *counts = self->site->record;
  uint64_t ticks = self->ticks, left = self->left_at;
  record->left_at = left;
  if (likely(recording)) call_add_mpi_ticks(self, ticks);
  counts->ticks += ticks;
  call_keep_longest(counts, ticks);
  if (tracing) trace_call(&self->trace, self->site->id, record->entered_at, left);
  call_end(record);
}

INLINE void call_close(thread *self) { call_close_as(self, self->recording, self->tracing); }

INLINE bool call_follows_poll(const thread *self) {
  return self->record->polled_at > self->record->left_at;
}

/* In place of call_close, for a poll that found nothing. Polling back to back is waiting, so the
 * short gap since the last such poll counts with this one. */
INLINE void call_close_failed_poll(thread *self) {
  thread_record *record = self->record;
  const site *where = self->site;
  uint64_t ticks = self->ticks, entered = record->entered_at, left = self->left_at;
  if (likely(call_follows_poll(self))) {
    uint64_t gap = entered - self->gap_from;
    if (gap < poll_gap_ticks) ticks += gap;
  } else {
    record->polling_since = entered;
    self->polled_ticks = 0;
  }
  record->polled_at = self->gap_from = left;
  if (likely(self->recording)) {
    where->record->ticks += ticks;
    where->record->failed_polls++;
    call_keep_longest(where->record, self->ticks);
    call_add_mpi_ticks(self, ticks);
    self->polled_ticks += ticks;
  }
  if (self->tracing) trace_failed_poll(&self->trace, where->id, entered, left, ticks);
  call_end(record);
}

/* The time to share among the partners of the open call: its own, and that of the run of failed
 * polls that it ends. */
INLINE uint64_t call_waited(const thread *self) {
  return self->ticks + (unlikely(call_follows_poll(self)) ? self->polled_ticks : 0);
}

#endif
