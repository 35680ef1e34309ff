#include "core/profile/window.h"

#include "core/base/clock.h"
#include "core/profile/thread.h"

static const thread *main_thread;
static kernel_thread main_thread_in_kernel;
static uint64_t mpi_ticks_before;
static bool setup_has_ended;

/* The main thread goes on meanwhile. A call that it ends just now may be missed, until next time.
 */
__attribute__((no_sanitize("thread"))) static uint64_t main_thread_mpi_ticks(uint64_t now) {
  const volatile thread *watched = main_thread;
  const volatile thread_record *record = watched->record;
  uint64_t entered = record->entered_at, closed = watched->mpi_ticks;
  bool is_open = entered > watched->left_at && entered == record->entered_at && watched->recording;
  if (!is_open) return watched->mpi_ticks;
  return closed + ticks_between(entered, now);
}

uint64_t window_mpi_ticks(uint64_t now) {
  return main_thread ? ticks_between(mpi_ticks_before, main_thread_mpi_ticks(now)) : 0;
}

kernel_thread window_main_thread(void) { return main_thread_in_kernel; }

/* Lets the reader tell which part of each region lies within the window. Other threads go on. */
__attribute__((no_sanitize("thread"))) static void mark_regions(uint64_t clock, bool closing) {
  record_walk regions = {.type = RECORD_REGION, .thread = EVERY_THREAD};
  for (region_record *each; (each = store_next_record(&regions));) {
    uint64_t opened = each->opened;
    *(closing ? &each->closing_ticks : &each->early_ticks) =
        each->ticks + (opened ? ticks_between(opened, clock) : 0);
    *(closing ? &each->closing_mpi_ticks : &each->early_mpi_ticks) = each->mpi_ticks;
  }
}

void window_open(void) {
  STORE_LOCKED;
  process_record *record = this_process;
  process_stamp();
  record->window_closed_at = record->window_closed_clock = 0;
  record->state = PROCESS_RUNNING;
  if (record->window_opened_at) return;
  uint64_t now = clock_ticks();
  main_thread = this_thread.self->record ? this_thread.self : NULL;
  main_thread_in_kernel = kernel_this_thread();
  mpi_ticks_before = window_mpi_ticks(now);
  record->window_opened_clock = process_clock(now);
  mark_regions(record->window_opened_clock, false);
  PUBLISH(record->window_opened_at, now);
}

void window_close(void) {
  STORE_LOCKED;
  uint64_t now = clock_ticks();
  this_process->window_closed_clock = process_clock(now);
  mark_regions(this_process->window_closed_clock, true);
  PUBLISH(this_process->window_closed_at, now);
  process_stamp();
}

void window_end_setup(void) {
  STORE_LOCKED;
  if (this_process->setup_done_at) return;
  uint64_t now = clock_ticks();
  this_process->setup_done_clock = process_clock(now);
  this_process->setup_mpi_ticks = window_mpi_ticks(now);
  PUBLISH(this_process->setup_done_at, now);
  setup_has_ended = true;
  epoch_advance(); /* a trace may be waiting for this */
}

bool window_setup_has_ended(void) { return setup_has_ended; }

static void zero_counters(record_header *header, uint64_t clock) {
  region_record *region = (region_record *)header;
  bool is_open = header->type == RECORD_REGION && region->opened;
  const record_layout *layout = &record_layouts[header->type];
  for (size_t word = layout->counters_at / 8; word < layout->tail_at / 8U; word++)
    ((uint64_t *)header)[word] = 0;
  if (!is_open) return;
  region->calls = 1;
  region->opened = clock;
}

void window_restart(void) {
  STORE_LOCKED;
  process_record *process = this_process;
  uint64_t now = clock_ticks(), clock = process_clock(now);
  record_walk all = {.thread = EVERY_THREAD};
  for (record_header *each; (each = store_next_record(&all));) zero_counters(each, clock);
  mpi_ticks_before += window_mpi_ticks(now);
  process->discarded_at = now;
  process->setup_done_at = process->setup_done_clock = process->setup_mpi_ticks = 0;
  if (process->window_opened_at && !process->window_closed_at) {
    process->window_opened_at = now;
    process->window_opened_clock = clock;
  }
}
