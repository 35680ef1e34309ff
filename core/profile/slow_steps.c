#include "core/profile/slow_steps.h"

#include <string.h>

#include "core/base/clock.h"
#include "core/base/kernel_counts.h"
#include "core/profile/window.h"
#include "core/store/modules.h"
#include "core/store/process.h"

/* A thousand times what a snapshot costs: for the kernel's counts, and for each record. */
static const double least_gap_seconds = 0.02, gap_seconds_a_record = 10e-6;

/* One figure for each region or site, by id: now, and at the last snapshot. */
typedef struct tick_list {
  struct {
    int64_t now, before;
  } * items;
  size_t room;
} tick_list;

static struct {
  uint64_t clock, gap_ticks; /* the first is 0 if there is no snapshot */
  kernel_counts counts;
  tick_list regions, sites;
} last;

/* Every `stride`th sample since the last snapshot. The handler may come at any point, which at
 * worst misplaces one. */
enum { SAMPLE_ROOM = 32 };
static struct {
  const void *addresses[SAMPLE_ROOM];
  uint32_t seen, shift;
} samples;

__attribute__((no_sanitize("thread"))) void slow_steps_note_sample(const void *address) {
  uint32_t seen = samples.seen++;
  if (seen >> samples.shift >= SAMPLE_ROOM) {
    for (size_t i = 0; i < SAMPLE_ROOM / 2; i++) samples.addresses[i] = samples.addresses[2 * i];
    samples.shift++;
  }
  samples.addresses[(seen >> samples.shift) % SAMPLE_ROOM] = address;
}

__attribute__((no_sanitize("thread"))) static void take_samples(code_frame *frames) {
  uint32_t count = samples.seen >> samples.shift;
  for (uint32_t i = 0; frames && count >= STEP_SAMPLES && i < STEP_SAMPLES; i++)
    frames[i] =
        modules_frame(samples.addresses[(2 * i + 1) * count / (2 * STEP_SAMPLES) % SAMPLE_ROOM]);
  samples.seen = samples.shift = 0;
}

static void add_ticks(tick_list *list, uint32_t id, int64_t ticks) {
  if (id >= list->room) {
    size_t room = 2 * (size_t)id + 16;
    void *items = store_keep(room * sizeof *list->items);
    if (!items) return;
    if (list->room) memcpy(items, list->items, list->room * sizeof *list->items);
    *list = (tick_list){items, room};
  }
  list->items[id].now += ticks;
}

/* Gives each region its own time outside MPI, and each site its time. Returns the records seen. */
__attribute__((no_sanitize("thread"))) static size_t measure(uint64_t clock) {
  size_t count = 0;
  record_walk all = {.thread = this_process->main_thread};
  for (const record_header *each; (each = store_next_record(&all)); count++) {
    const site_record *site = (const site_record *)each;
    const region_record *region = (const region_record *)each;
    if (each->type == RECORD_SITE) add_ticks(&last.sites, site->id, (int64_t)site->ticks);
    if (each->type != RECORD_REGION || region->parent == NO_ID) continue;
    uint64_t ticks = region->ticks + (region->opened ? ticks_between(region->opened, clock) : 0);
    add_ticks(&last.regions, region->id, (int64_t)(ticks - region->mpi_ticks));
    if (region->parent) add_ticks(&last.regions, region->parent, -(int64_t)ticks);
  }
  return count;
}

/* The id whose figure has grown the most, or NO_ID. The list is then ready for the next snapshot.
 */
static uint32_t most_grown(tick_list *list, float *ticks) {
  uint32_t found = NO_ID;
  for (uint32_t id = 0; id < list->room; id++) {
    float growth = (float)(list->items[id].now - list->items[id].before);
    list->items[id].before = list->items[id].now;
    list->items[id].now = 0;
    if (growth <= *ticks) continue;
    *ticks = growth;
    found = id;
  }
  return found;
}

/* Takes a snapshot, and puts what has changed since the last into `step`. */
static void take_snapshot(uint64_t clock, slow_step_mark *step) {
  double gap_seconds = least_gap_seconds + gap_seconds_a_record * (double)measure(clock);
  step->region = most_grown(&last.regions, &step->region_ticks);
  step->site = most_grown(&last.sites, &step->site_ticks);
  kernel_counts counts = kernel_read_counts(window_main_thread());
  step->cpu_seconds = (float)(counts.cpu_seconds - last.counts.cpu_seconds);
  step->queued_seconds = (float)(counts.queued_seconds - last.counts.queued_seconds);
  step->bytes_read = (float)(counts.bytes_read - last.counts.bytes_read);
  step->bytes_written = (float)(counts.bytes_written - last.counts.bytes_written);
  last.counts = counts;
  last.clock = clock;
  last.gap_ticks = (uint64_t)(gap_seconds * clock_rate(&this_process->first_anchor));
}

void slow_steps_pass(slow_step_mark slowest[SLOW_STEPS], uint64_t clock,
                     const slow_step_mark *step) {
  if (clock - last.clock < last.gap_ticks || !this_process->window_opened_at) return;
  slow_step_mark *shortest = slowest, found = step ? *step : (slow_step_mark){0};
  for (slow_step_mark *each = slowest; each < slowest + SLOW_STEPS; each++) {
    if (each->ticks < shortest->ticks) shortest = each;
  }
  bool is_kept =
      last.clock && found.ticks >= (float)last.gap_ticks && found.ticks > shortest->ticks;
  take_snapshot(clock, &found);
  take_samples(is_kept ? found.samples : NULL);
  if (!is_kept) return;
  uint64_t number = found.number;
  found.number = 0;
  PUBLISH(shortest->number, 0);
  SIGNAL_FENCE();
  *shortest = found;
  PUBLISH(shortest->number, number);
}

void slow_steps_restart(void) { last.clock = last.gap_ticks = 0; }
