#include "core/profile/window.h"

#include "core/base/clock.h"
#include "core/store/process.h"

static uint64_t mpi_ticks_before;
static bool setup_has_ended;

static uint64_t main_thread_mpi_ticks(void) {
  uint64_t total = 0;
  record_walk regions = {.type = RECORD_REGION, .thread = this_process->main_thread};
  for (const region_record *each; (each = store_next_record(&regions));) total += each->mpi_ticks;
  return total;
}

void window_open(void) {
  STORE_LOCKED;
  process_record *record = this_process;
  process_stamp();
  record->window_closed_at = record->window_closed_clock = 0;
  record->state = PROCESS_RUNNING;
  if (record->window_opened_at) return;
  mpi_ticks_before = main_thread_mpi_ticks();
  uint64_t now = clock_ticks();
  record->window_opened_clock = process_clock(now);
  PUBLISH(record->window_opened_at, now);
}

void window_close(void) {
  STORE_LOCKED;
  uint64_t now = clock_ticks();
  this_process->window_closed_clock = process_clock(now);
  PUBLISH(this_process->window_closed_at, now);
  process_stamp();
}

void window_end_setup(void) {
  STORE_LOCKED;
  if (this_process->setup_done_at) return;
  uint64_t now = clock_ticks();
  this_process->setup_done_clock = process_clock(now);
  this_process->setup_mpi_ticks = main_thread_mpi_ticks() - mpi_ticks_before;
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
  mpi_ticks_before = 0;
  process->discarded_at = now;
  process->setup_done_at = process->setup_done_clock = process->setup_mpi_ticks = 0;
  if (process->window_opened_at && !process->window_closed_at) {
    process->window_opened_at = now;
    process->window_opened_clock = clock;
  }
}
