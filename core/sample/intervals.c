#include "core/sample/intervals.h"

#include "core/base/clock.h"
#include "core/profile/window.h"
#include "core/sample/cores.h"
#include "core/sample/usage.h"
#include "core/store/heartbeat.h"
#include "core/store/process.h"

/* Asking the kernel costs far more than a mark, so the short intervals of a young run share that.
 */
static const double usage_gap_seconds = 0.075, switch_gap_seconds = 0.02;

static intervals_record *intervals;
static usage_record *usage;
static uint64_t opened_at; /* the window that the marks belong to */
static int64_t opened_ns;
static uint32_t last_kept, latest_count;

static bool is_open(void) { return intervals && !this_process->window_closed_at; }

static void write_mark(interval_mark *slot, uint32_t number) {
  uint64_t now = clock_ticks();
  PUBLISH(slot->number, 0);
  SIGNAL_FENCE();
  *slot = (interval_mark){
      .at = (float)ticks_between(opened_at, now),
      .ticks = (float)ticks_between(this_process->window_opened_clock, process_clock(now)),
      .mpi_ticks = (float)window_mpi_ticks(now),
      .queued_seconds = (float)usage->counts.queued_seconds,
      .memory = (float)usage_memory(),
      .bytes_read = usage->counts.bytes_read,
      .bytes_written = usage->counts.bytes_written};
  PUBLISH(slot->number, number);
}

static void write_latest(void) { write_mark(&intervals->latest[latest_count++ % 2], 1); }

/* `elapsed` is in units of INTERVAL_NS. A helper that wakes late leaves out the marks it missed. */
static void keep_mark(uint64_t elapsed) {
  while (elapsed / intervals->stride > INTERVAL_MARKS) intervals->stride *= 2;
  uint32_t stride = intervals->stride, number = (uint32_t)(elapsed / stride * stride);
  if (number <= last_kept) return;
  last_kept = number;
  interval_mark *slot = intervals->marks;
  while (slot->number && slot->number % stride == 0) slot++;
  write_mark(slot, number);
}

static int64_t mark_interval(int64_t now_ns) {
  STORE_LOCKED;
  static bool has_counted;
  if (!is_open()) return INT64_MAX;
  if (!has_counted) cores_count_node(usage);
  has_counted = true;
  usage_update(usage_gap_seconds);
  keep_mark(now_ns > opened_ns ? (uint64_t)(now_ns - opened_ns) / INTERVAL_NS : 0);
  write_latest();
  process_stamp(); /* a killed rank's window ends with its last stamp */
  /* The latest mark is renewed within a second, however long the intervals have grown. */
  int64_t period = INTERVAL_NS * (intervals->stride < 64 ? intervals->stride : 64);
  return now_ns + period - (now_ns - opened_ns) % period;
}

static bool start_marks(void) {
  STORE_LOCKED;
  if (!this_process->window_opened_at || opened_at == this_process->window_opened_at)
    return intervals != NULL;
  opened_at = this_process->window_opened_at;
  opened_ns = (int64_t)clock_system_ticks();
  usage = usage_start();
  if (usage && !intervals) {
    intervals = store_record(&process_arena, RECORD_INTERVALS, sizeof *intervals);
    if (intervals) store_publish(&process_arena);
  }
  if (!intervals) return false;
  *intervals = (intervals_record){.header = intervals->header, .stride = 1};
  last_kept = 0;
  write_mark(&intervals->first, 1);
  return true;
}

void intervals_start(void) {
  if (start_marks()) heartbeat_add_task(mark_interval);
}

void intervals_mark_end(void) {
  STORE_LOCKED;
  if (!is_open()) return;
  usage_update(0);
  write_latest();
}

void intervals_mark_switch(void) {
  STORE_LOCKED;
  if (is_open()) usage_update(switch_gap_seconds);
}
