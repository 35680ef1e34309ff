#include "core/store/process.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/config.h"
#include "core/base/map.h"
#include "core/store/modules.h"

enum { MOST_NOTES = 64, LONGEST_NOTE = 16 << 10 };

process_record *this_process;
bool process_disabled;

static void unlock_after_fork(void) { store_unlock(NULL); }

static void add_layouts(void) {
  for (int type = 0; type < RECORD_TYPES; type++) {
    const record_layout *layout = &record_layouts[type];
    size_t size = layout->names ? strlen(layout->names) + 1 : 0;
    layout_record *record =
        size ? store_record(&process_arena, RECORD_LAYOUT, offsetof(layout_record, names) + size)
             : NULL;
    if (!record) continue;
    *record = (layout_record){record->header, (uint16_t)type, layout->counters_at, layout->tail_at};
    memcpy(record->names, layout->names, size);
    store_publish(&process_arena);
  }
}

void process_start_clock(process_record *record) {
  clock_choose((clock_choice)config_integer(SETTING_CLOCK));
  record->clock_source = clock_is_counter ? CLOCK_SOURCE_COUNTER : CLOCK_SOURCE_SYSTEM;
  record->first_anchor = record->latest[0] = record->latest[1] = clock_anchor_now();
  record->off_ticks = 0;
  if (record->off_at) record->off_at = clock_ticks();
  epoch_advance();
}

bool process_start(void) {
  if (process_disabled || ACQUIRE(this_process)) return !process_disabled;
  STORE_LOCKED;
  static bool tried;
  if (tried) return this_process != NULL;
  tried = true;
  if (!settings_enable_mpitap()) return false;
  config_load();
  process_record *record = store_record(&process_arena, RECORD_PROCESS, sizeof *record);
  if (!record) return false;
  record->rank = RANK_UNKNOWN;
  record->appnum = -1;
  record->pid = getpid();
  record->state = PROCESS_RUNNING;
  record->off_at = !config_integer(SETTING_RECORD);
  process_start_clock(record);
  store_publish(&process_arena);
  add_layouts();
  calls_want(!record->off_at);
  /* A child may go on recording, so it must get whole tables. */
  pthread_atfork(store_lock, unlock_after_fork, unlock_after_fork);
  PUBLISH(this_process, record);
  return true;
}

/* Ever rarer, up to one a minute: enough to follow drift, and small for a run of any length. */
static void keep_anchor(const clock_anchor *anchor) {
  static int64_t due_ns, interval_ns = SECOND_NS;
  if (anchor->monotonic_ns < due_ns) return;
  due_ns = anchor->monotonic_ns + interval_ns;
  if (interval_ns < 60 * SECOND_NS) interval_ns *= 2;
  anchor_record *record = store_record(&process_arena, RECORD_ANCHOR, sizeof *record);
  if (!record) return;
  record->anchor = *anchor;
  store_publish(&process_arena);
}

void process_stamp(void) {
  STORE_LOCKED;
  clock_anchor anchor = clock_anchor_now();
  uint64_t beats = this_process->beats + 1;
  this_process->latest[beats % 2] = anchor;
  PUBLISH(this_process->beats, beats);
  if (process_is_tracing()) keep_anchor(&anchor);
}

bool process_has_regions(void) {
  STORE_LOCKED;
  record_walk regions = {.type = RECORD_REGION, .thread = EVERY_THREAD};
  const region_record *each;
  while ((each = store_next_record(&regions)) && each->parent == NO_ID) continue;
  return each != NULL;
}

void process_add_own_ticks(uint64_t ticks) {
  __atomic_fetch_add(&this_process->own_ticks, ticks, __ATOMIC_RELAXED);
}

bool process_set_recording(bool on, const void *caller) {
  STORE_LOCKED;
  process_record *record = this_process;
  if (on == process_is_recording()) return false;
  if (on) POKE(record->off_ticks, record->off_ticks + ticks_between(record->off_at, clock_ticks()));
  if (!on && !record->off_by && caller) record->off_by = modules_frame(caller);
  POKE(record->off_at, on ? 0 : clock_ticks());
  calls_want(on ? 1 : -1);
  return true;
}

uint64_t process_clock(uint64_t ticks) {
  STORE_LOCKED;
  return (this_process->off_at ? this_process->off_at : ticks) - this_process->off_ticks;
}

void process_named_text(text_key key, const char *name, const char *text, size_t length) {
  STORE_LOCKED;
  size_t size = strlen(name) + length + 2;
  if (store_is_full()) return;
  text_record *record = store_record(&process_arena, RECORD_TEXT, sizeof *record + size);
  if (!record) return;
  record->key = key;
  snprintf(record->text, size, "%s%s%.*s", name, *name ? "=" : "", (int)length, text);
  store_publish(&process_arena);
}

void process_text(text_key key, const char *text) {
  process_named_text(key, "", text, strlen(text));
}

void process_note(const void *caller, const char *format, ...) {
  STORE_LOCKED;
  static map made;
  static char text[LONGEST_NOTE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text,
            made.count < MOST_NOTES ? format : "there were more warnings than are kept", arguments);
  va_end(arguments);
  size_t length = strlen(text);
  uint64_t key = hash_bytes(0, text, length);
  if (map_get(&made, key)) return;
  code_frame frame = caller ? modules_frame(caller) : 0;
  note_record *note = store_record(&process_arena, RECORD_NOTE, sizeof *note + length + 1);
  if (!note) return;
  note->frame = frame;
  memcpy(note->text, text, length);
  store_publish(&process_arena);
  map_put(&made, key, note);
}
