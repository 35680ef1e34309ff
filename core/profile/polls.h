/* Polls that find nothing. Back to back they are waiting, so the gaps between them count as their
 * time. With longer gaps the program is working, and polls only for progress.
 *
 * A program may make ten million such polls a second, and they are all alike. So in a long run of
 * them the plain or the paused body times two, and then grants a batch that the streak body leaves
 * untimed. The next timed poll takes the time of the batch. */
#ifndef MPITAP_CORE_PROFILE_POLLS_H
#define MPITAP_CORE_PROFILE_POLLS_H

#include "core/profile/call.h"

enum {
  POLLS_BEFORE_STREAK = 64,
  /* With the two timed ones this is a prime, so that sites that take turns all get timed. */
  LONGEST_POLL_BATCH = 59,
  /* A batch that no poll follows has no time. This bounds its part of the run of polls. */
  POLL_BATCHES_IN_RUN = 16,
  POLLS_BEFORE_WATCH = 1024, /* asking the kernel costs as much as some dozens of polls */
  SLOW_POLL_GAPS = 16        /* polls further apart than so many poll_gap_ticks are all timed */
};

/* Whether the next poll may go untimed: no other timed call and no timer has come between. */
INLINE bool polls_are_in_streak(const thread *self) {
  return self->polls.untimed_left && self->left_at == self->gap_from;
}

/* The part of the time from the last timed poll to `now` that the batch between them took. */
INLINE uint64_t polls_end_batch(thread *self, uint64_t now) {
  poll_run *run = &self->polls;
  uint64_t span = now - self->gap_from, untimed = run->granted - run->untimed_left;
  uint64_t in_mpi = untimed * run->own_ticks;
  run->granted = run->untimed_left = 0;
  self->site->record->untimed_polls += untimed;
  if (likely(span <= 2 * untimed * run->period + SLOW_POLL_GAPS * poll_gap_ticks)) {
    run->length += untimed;
    if (unlikely(!run->watched_since.ticks) && run->length >= POLLS_BEFORE_WATCH)
      preemption_watch(&run->watched_since);
    return run->is_amid_work && in_mpi < span ? in_mpi : span;
  }
  /* Far more time than so many polls take was the program's, unless the thread lost its CPU. */
  bool waited = !run->is_amid_work && preemption_explains(&run->watched_since, span);
  run->length = run->watched_since.ticks = 0;
  return waited || span < in_mpi ? span : in_mpi;
}

/* The part of the gap between two timed polls that was waiting. */
INLINE uint64_t polls_judge_gap(thread *self, uint64_t entered) {
  poll_run *run = &self->polls;
  uint64_t gap = entered - self->gap_from;
  bool is_work = gap >= poll_gap_ticks;
  site *where = self->site;
  bool was_amid_work = where->polls_amid_work > 0;
  where->polls_amid_work += is_work ? self->gap_from != 0 : -1;
  if (unlikely(was_amid_work != (where->polls_amid_work > 0)))
    where->record->flags ^= SITE_POLLS_AMID_WORK;
  if (IS_PLAIN) {
    run->is_amid_work = is_work;
    run->own_ticks = self->ticks;
    run->period = gap + self->ticks;
    run->length = run->period < SLOW_POLL_GAPS * poll_gap_ticks ? run->length + 1 : 0;
    if (!run->length) run->watched_since.ticks = 0;
    uint64_t batch = run->length < POLLS_BEFORE_STREAK ? 0 : run->length / POLL_BATCHES_IN_RUN;
    run->granted = run->untimed_left = batch < LONGEST_POLL_BATCH ? batch : LONGEST_POLL_BATCH;
  }
  return is_work ? 0 : gap;
}

/* In place of call_close, for a poll that found nothing. */
STEP void call_close_failed_poll(thread *self) {
  thread_record *record = self->record;
  self->site->record->failed_polls++;
  if (IS_STREAK) return self->polls.untimed_left--, call_release();
  uint64_t ticks = self->ticks, entered = record->entered_at, left = self->left_at;
  if (unlikely(!call_follows_poll(self))) {
    record->polling_since = entered;
    self->polls.length = record->polling_ticks = self->polls.watched_since.ticks = 0;
    self->polls.granted = self->polls.untimed_left = 0;
  } else if (is_recording(self) || IS_PAUSED) {
    ticks += self->polls.granted ? polls_end_batch(self, entered) : polls_judge_gap(self, entered);
  }
  record->polled_at = self->gap_from = left;
  call_add_ticks(self, ticks);
  if (is_recording(self)) {
    call_keep_longest(self);
    record->polling_ticks += ticks;
  }
  if (is_tracing(self)) trace_failed_poll(&self->trace, self->site->id, entered, left, ticks);
  call_end(record);
}

/* For any other poll. If it went untimed, it takes the time of its batch. */
INLINE void call_stop_polling(thread *self) {
  if (!IS_STREAK) return;
  self->polls.untimed_left--;
  self->left_at = call_clock();
  self->ticks = polls_end_batch(self, self->left_at);
}

#endif
