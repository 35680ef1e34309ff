#include "cli/read/liveness.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* How late a heartbeat may be, beyond two flushes, before its process is taken for dead. */
enum { GRACE_SECONDS = 10, SNAPSHOT_TRIES = 20 };

static struct {
  char boot_id[sizeof((process_record *)0)->boot_id];
  uint64_t pid_namespace;
} here;

static void identify_machine(void) {
  struct stat status;
  if (stat("/proc/self/ns/pid", &status) == 0) here.pid_namespace = status.st_ino;
  FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
  if (!file) return;
  if (fscanf(file, "%39s", here.boot_id) != 1) here.boot_id[0] = '\0';
  fclose(file);
}

static sighting look_for(const process_record *record) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, identify_machine);
  if (!here.boot_id[0] || strncmp(here.boot_id, record->boot_id, sizeof here.boot_id) != 0 ||
      here.pid_namespace != record->pid_namespace || record->pid <= 0)
    return CANNOT_SEE;

  char path[32], line[1024];
  snprintf(path, sizeof path, "/proc/%d/stat", record->pid);
  FILE *file = fopen(path, "re");
  /* /proc may hide the processes of other users. */
  if (!file) return kill(record->pid, 0) != 0 && errno == ESRCH ? SEEN_GONE : CANNOT_SEE;
  line[fread(line, 1, sizeof line - 1, file)] = '\0';
  fclose(file);

  /* The program's name, field 2, may hold anything, but ends at the last ')'. */
  const char *field = strrchr(line, ')');
  if (!field || !field[1] || field[2] == 'Z' || field[2] == 'X') return SEEN_GONE;
  for (int number = 2; field && number < 22; number++) field = strchr(field + 1, ' ');
  if (!field) return CANNOT_SEE;
  return strtoull(field, NULL, 10) == record->pid_started ? SEEN_ALIVE : SEEN_GONE;
}

static double now_ns(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void find_tick_rate(process_view *process) {
  const clock_anchor *first = &process->record.first_anchor, *last = &process->latest;
  process->seconds_per_tick = 1e-9;
  if (process->record.clock_source == CLOCK_SOURCE_SYSTEM) return;
  double seconds = ((double)last->monotonic_ns - (double)first->monotonic_ns) / 1e9;
  double rate = last->ticks > first->ticks ? seconds / (double)(last->ticks - first->ticks) : 0;
  if (rate > 1e-12 && rate < 1e-5)
    process->seconds_per_tick = rate;
  else if (process->record.window_opened_at)
    process->damaged = true;
}

/* Reads a live thread's record as format.h asks. A thread that is never still for that long is
 * making calls as fast as it can, and is given as between two of them. */
static void settle_thread(int descriptor, thread_view *thread) {
  uint64_t flag_offset = thread->record_offset + offsetof(thread_record, entered_at);
  for (int attempt = 0; attempt < SNAPSHOT_TRIES; attempt++) {
    uint64_t before, after;
    thread_record record = {0};
    if (read_at(descriptor, &before, sizeof before, flag_offset) < sizeof before ||
        read_at(descriptor, &record, thread->record_size, thread->record_offset) <
            thread->record_size ||
        read_at(descriptor, &after, sizeof after, flag_offset) < sizeof after)
      break;
    thread->record = record;
    if (before == after && before == record.entered_at) return;
  }
  thread->record.entered_at = 0;
}

/* The oldest blocks of a live trace are the next to be overwritten, so its reader needs a start. */
static void leave_out_oldest_blocks(thread_view *thread) {
  size_t oldest = thread->trace.count / 4;
  if (!thread->trace_starts_late || !oldest) return;
  thread->trace.count -= oldest;
  memmove(thread->trace.items, thread->trace.items + oldest,
          thread->trace.count * sizeof(trace_block));
}

static uint64_t later(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t last_sign_of_life(const process_view *process) {
  const process_record *record = &process->record;
  uint64_t last = later(later(process->latest.ticks, record->exited_at),
                        later(record->window_opened_at, record->window_closed_at));
  last = later(later(last, record->off_at), later(record->setup_done_at, record->model_last_at));
  VECTOR_EACH (thread, process->threads) {
    last = later(later(last, thread->record.entered_at),
                 later(thread->record.left_at, thread->record.polled_at));
    if (record->exited_at) continue;
    VECTOR_EACH (region, thread->regions) {
      if ((*region)->opened) last = later(last, (*region)->opened + record->off_ticks);
    }
  }
  return last;
}

static uint64_t ticks_now(const process_view *process) {
  double seconds = (now_ns(CLOCK_MONOTONIC) - (double)process->latest.monotonic_ns) / 1e9;
  double ticks = seconds / process->seconds_per_tick;
  return process->latest.ticks + (ticks > 0 && ticks < 1e18 ? (uint64_t)ticks : 0);
}

static void judge_state(process_view *process, sighting seen) {
  const process_record *record = &process->record;
  bool beating = process->data_age < 2 * record->flush_seconds + GRACE_SECONDS ||
                 (record->losses & LOST_HEARTBEAT);
  process->state_certain = true;
  if (record->state == PROCESS_FINISHED) {
    process->state = RANK_FINISHED;
  } else if (record->state == PROCESS_ABORTED) {
    process->state = RANK_ABORTED;
  } else if (record->state == PROCESS_EXITED || seen == SEEN_GONE) {
    process->state = RANK_DIED;
  } else {
    beating &= !process->node->run->launcher_ended;
    process->state = seen == SEEN_ALIVE || beating ? RANK_RUNNING : RANK_DIED;
    process->state_certain = seen == SEEN_ALIVE;
  }
}

static bool state_has_changed(const process_view *process) {
  uint32_t state;
  uint64_t offset = process->record_offset + offsetof(process_record, state);
  return read_at(process->node->descriptor, &state, sizeof state, offset) == sizeof state &&
         state != process->record.state;
}

bool liveness_assess(process_view *process) {
  const process_record *record = &process->record;
  const run *source = process->node->run;
  process->latest = record->latest[record->beats % 2];
  if (process->latest.ticks < record->first_anchor.ticks) process->latest = record->first_anchor;
  find_tick_rate(process);
  double wall_ns = source->frozen_ns ? (double)source->frozen_ns : now_ns(CLOCK_REALTIME);
  process->data_age = fmax(0, (wall_ns - (double)process->latest.wall_ns) / 1e9);

  bool may_run = record->state <= PROCESS_RUNNING && !source->storage.open_node;
  sighting seen = may_run ? look_for(record) : CANNOT_SEE;
  uint64_t key[] = {process->node->index, process->number};
  hash_table *sightings = source->storage.sightings;
  uint32_t number = sightings ? table_find(sightings, key, sizeof key) : TABLE_ABSENT;
  judge_state(process, number == TABLE_ABSENT ? seen : *(sighting *)table_value(sightings, number));

  VECTOR_EACH (thread, process->threads) {
    if (may_run && process->state == RANK_RUNNING) settle_thread(process->node->descriptor, thread);
    if (process->state == RANK_RUNNING) leave_out_oldest_blocks(thread);
    if (thread_site(thread, thread->record.site)) continue;
    thread->in_unrecorded_call = thread->record.entered_at != 0;
    thread->record.site = NO_ID;
    thread->record.entered_at = 0;
  }
  process->last_known_at = last_sign_of_life(process);
  if (seen == SEEN_ALIVE && !(record->flags & PROCESS_BUFFERED) &&
      !(record->losses & LOST_FILE_SPACE)) {
    process->last_known_at = later(process->last_known_at, ticks_now(process));
    process->data_age = 0;
  }
  return seen != SEEN_GONE || !state_has_changed(process);
}
