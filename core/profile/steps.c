#include "core/profile/steps.h"

#include "core/base/clock.h"
#include "core/base/config.h"
#include "core/profile/slow_steps.h"
#include "core/profile/window.h"
#include "core/store/process.h"

static steps_record *steps;
static step_mark done; /* the end of the last step */
static uint64_t total_ticks, total_mpi_ticks;

/* Makes `later` stand for the steps of `earlier` too. */
static void take_over(step_mark *later, const step_mark *earlier) {
  later->began = earlier->began;
  if (later->longest_ticks > earlier->longest_ticks) return;
  later->longest_ticks = earlier->longest_ticks;
  later->longest_step = earlier->longest_step;
}

static void write_mark(step_mark *slot) {
  step_mark unfinished = done;
  unfinished.number = 0;
  PUBLISH(slot->number, 0);
  SIGNAL_FENCE();
  *slot = unfinished;
  PUBLISH(slot->number, done.number);
}

static step_mark *mark_of(uint64_t number) {
  step_mark *mark = steps->marks;
  while (mark->number != number) mark++;
  return mark;
}

static void keep_mark(void) {
  uint64_t stride = steps->stride;
  step_mark *slot = steps->marks;
  while (slot->number && slot->number % stride == 0) slot++;
  write_mark(slot);
}

/* Before the step that follows the last mark there is room for. */
static void double_stride(void) {
  uint64_t stride = steps->stride;
  for (uint64_t number = stride; number < done.number; number += 2 * stride)
    take_over(mark_of(number + stride), mark_of(number));
  PUBLISH(steps->stride, 2 * stride);
}

static void end_step(uint64_t clock, uint64_t mpi_ticks) {
  uint64_t ticks = ticks_between(steps->open_clock, clock);
  mpi_ticks = ticks_between(steps->open_mpi_ticks, mpi_ticks);
  float began = (float)ticks_between(this_process->first_anchor.ticks, steps->open_clock);
  if (done.number == STEP_MARKS * steps->stride) double_stride();
  const uint64_t within_stride = steps->stride - 1;
  step_mark before = done;
  total_ticks += ticks;
  total_mpi_ticks += mpi_ticks;
  done = (step_mark){.number = before.number + 1,
                     .ticks = (float)total_ticks,
                     .mpi_ticks = (float)total_mpi_ticks,
                     .longest_step = before.number + 1,
                     .longest_ticks = (float)ticks,
                     .began = began};
  if (before.number & within_stride) take_over(&done, &before);
  PUBLISH(steps->open_clock, 0);
  if (!(done.number & within_stride)) keep_mark();
  write_mark(&steps->latest[done.number % 2]);
  slow_steps_pass(
      steps->slowest, clock,
      &(slow_step_mark){done.number, began, (float)ticks, .mpi_ticks = (float)mpi_ticks});
}

static void forget_steps(void) {
  *steps = (steps_record){.header = steps->header, .stride = 1, .source = steps->source};
  done = (step_mark){0};
  total_ticks = total_mpi_ticks = 0;
}

static bool accepts(step_source source) {
  if (source != STEPS_BY_REGION && *config_text(SETTING_STEP)) return false;
  if (!steps) {
    steps = store_record(&process_arena, RECORD_STEPS, sizeof *steps);
    if (!steps) return false;
    store_publish(&process_arena);
  }
  if (source > steps->source) {
    steps->source = source;
    forget_steps();
  }
  return source == steps->source;
}

void steps_begin(step_source source) {
  STORE_LOCKED;
  if (this_process->window_closed_at || !accepts(source)) return;
  uint64_t now = clock_ticks(), clock = process_clock(now), mpi_ticks = window_mpi_ticks(now);
  if (steps->open_clock) {
    end_step(clock, mpi_ticks);
  } else {
    slow_steps_pass(steps->slowest, clock, NULL);
  }
  steps->open_mpi_ticks = mpi_ticks;
  PUBLISH(steps->open_clock, clock);
}

void steps_end(void) {
  STORE_LOCKED;
  if (!steps || !steps->open_clock || this_process->window_closed_at) return;
  uint64_t now = clock_ticks();
  end_step(process_clock(now), window_mpi_ticks(now));
}

void steps_restart(void) {
  STORE_LOCKED;
  if (!steps) return;
  bool was_open = steps->open_clock != 0;
  forget_steps();
  slow_steps_restart();
  if (was_open) steps_begin(steps->source);
}
