#include "core/store/process.h"

#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/config.h"
#include "core/base/map.h"
#include "core/base/message.h"
#include "core/profile/regions.h"
#include "core/profile/thread.h"
#include "core/store/heartbeat.h"
#include "core/store/modules.h"
#include "core/store/store.h"

enum { MOST_NOTES = 64 };
static const double poll_gap_seconds = 2e-6;

process_record *this_process;
process_switches switches = {.epoch = 1};

static const launch *attached_to;

void switches_changed(void) {
  bool idle =
      switches.disabled || (!switches.recording && !switches.trace_open && !switches.hooked);
  POKE(switches.idle, idle ? UINTPTR_MAX : 0);
  PUBLISH(switches.epoch, switches.epoch + 1);
}

void switches_follow_settings(void) {
  POKE(switches.level, (int)config_number(SETTING_LEVEL));
  switches.dialect = (pcontrol_dialect)config_number(SETTING_PCONTROL);
}

/* Takes no lock: after a fork, one may be held by a thread that does not exist. */
void process_disable(void) {
  switches.disabled = true;
  switches_changed();
  thread_disable();
}

static void add_layouts(void) {
  for (uint16_t type = 0; type < RECORD_TYPES; type++) {
    const record_layout *layout = &record_layouts[type];
    size_t size = layout->names ? strlen(layout->names) + 1 : 0;
    layout_record *record =
        size ? store_record(&process_arena, RECORD_LAYOUT, offsetof(layout_record, names) + size)
             : NULL;
    if (!record) continue;
    *record = (layout_record){record->header, type, layout->counters_at, layout->tail_at};
    memcpy(record->names, layout->names, size);
    store_publish(&process_arena);
  }
}

static void start_once(void) {
  STORE_LOCKED;
  config_load();
  clock_choose();
  process_record *record = store_record(&process_arena, RECORD_PROCESS, sizeof *record);
  if (!record) return;
  record->rank = RANK_UNKNOWN;
  record->appnum = -1;
  record->state = PROCESS_RUNNING;
  record->clock_source = clock_is_counter ? CLOCK_SOURCE_COUNTER : CLOCK_SOURCE_SYSTEM;
  record->first_anchor = record->latest[0] = clock_anchor_now();
  store_publish(&process_arena);
  add_layouts();
  this_process = record;
  switches_follow_settings();
  switches.recording = true;
  process_set_recording(config_number(SETTING_RECORD) != 0, NULL);
  pthread_atfork(NULL, NULL, process_disable);
}

bool process_start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (switches.disabled) return false;
  pthread_once(&once, start_once);
  return this_process != NULL;
}

static void add_text(text_key key, const char *name, const char *text) {
  STORE_LOCKED;
  size_t size = strlen(name) + strlen(text) + 2;
  if (store_is_full()) return;
  text_record *record = store_record(&process_arena, RECORD_TEXT, sizeof *record + size);
  if (!record) return;
  record->key = key;
  snprintf(record->text, size, "%s%s%s", name, *name ? "=" : "", text);
  store_publish(&process_arena);
}

void process_text(text_key key, const char *text) { add_text(key, "", text); }

void process_note(const void *caller, const char *format, ...) {
  STORE_LOCKED;
  static map made;
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = made.count < MOST_NOTES ? vasprintf(&text, format, arguments)
                                       : asprintf(&text, "there were more warnings than are kept");
  va_end(arguments);
  if (length < 0) return;
  uint64_t key = hash_bytes(0, text, (size_t)length);
  if (!map_get(&made, key)) {
    code_frame frame = caller ? modules_frame(caller) : 0;
    note_record *note =
        store_record(&process_arena, RECORD_NOTE, sizeof *note + (size_t)length + 1);
    if (note) {
      note->frame = frame;
      memcpy(note->text, text, (size_t)length);
      store_publish(&process_arena);
      map_put(&made, key, note);
    }
  }
  free(text);
}

static void describe_program(void) {
  char text[4096];
  process_text(TEXT_PROGRAM, modules_program());
  unsigned length = read_small_file("/proc/self/cmdline", text, sizeof text);
  for (unsigned at = 0; at + 1 < length; at++) {
    if (!text[at]) text[at] = ' ';
  }
  process_text(TEXT_COMMAND, text);
  process_text(TEXT_VERSION, MPITAP_VERSION);
  if (*config_text(SETTING_COMPONENT)) process_text(TEXT_COMPONENT, config_text(SETTING_COMPONENT));
  for (setting_id id = 0; id < SETTING_COUNT; id++)
    add_text(TEXT_SETTING, setting_table[id].name, config_text(id));
}

static void describe_process(process_record *record) {
  struct stat status;
  cpu_set_t cpus;
  record->pid = getpid();
  record->pid_started = process_stat(record->pid, STAT_STARTED);
  if (stat("/proc/self/ns/pid", &status) == 0) record->pid_namespace = status.st_ino;
  read_small_file("/proc/sys/kernel/random/boot_id", record->boot_id, sizeof record->boot_id);
  record->boot_id[strcspn(record->boot_id, "\n")] = '\0';
  record->cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint32_t)CPU_COUNT(&cpus) : 1;
  record->flush_seconds = config_number(SETTING_FLUSH);
  record->clock_pair_ticks = clock_pair_ticks();
}

void process_attach(const launch *found, uint32_t thread) {
  uint64_t began = clock_ticks();
  {
    STORE_LOCKED;
    if (attached_to) return;
    PUBLISH(attached_to, found);
    this_process->rank = found->rank;
    this_process->world_size = found->size;
    this_process->main_thread = thread;
    describe_process(this_process);
    describe_program();
    switches.poll_gap = (uint64_t)(poll_gap_seconds * clock_rate(&this_process->first_anchor));
    heartbeat_stamp();
    store_attach(config_text(SETTING_OUTPUT), found, (write_mode)config_number(SETTING_WRITE),
                 thread);
  }
  if (!store_directory()) return;
  if (this_process->state == PROCESS_RUNNING) heartbeat_start();
  process_add_own_ticks(ticks_between(began, clock_ticks()));
}

bool process_is_attached(void) { return ACQUIRE(attached_to) != NULL; }

uint64_t process_clock(uint64_t ticks) {
  STORE_LOCKED;
  return (this_process->off_at ? this_process->off_at : ticks) - this_process->off_ticks;
}

bool process_set_recording(bool on, const void *caller) {
  STORE_LOCKED;
  process_record *record = this_process;
  if (on == switches.recording) return false;
  if (on) POKE(record->off_ticks, record->off_ticks + ticks_between(record->off_at, clock_ticks()));
  if (!on && !record->off_by && caller) record->off_by = modules_frame(caller);
  record->off_at = on ? 0 : clock_ticks();
  switches.recording = on;
  switches_changed();
  return true;
}

void process_open_window(void) {
  STORE_LOCKED;
  process_record *record = this_process;
  heartbeat_stamp();
  record->window_closed_at = record->window_closed_clock = 0;
  record->state = PROCESS_RUNNING;
  if (record->window_opened_at) return;
  uint64_t now = clock_ticks();
  record->window_opened_clock = process_clock(now);
  PUBLISH(record->window_opened_at, now);
}

void process_close_window(void) {
  STORE_LOCKED;
  uint64_t now = clock_ticks();
  this_process->window_closed_clock = process_clock(now);
  PUBLISH(this_process->window_closed_at, now);
  heartbeat_stamp();
}

void process_add_own_ticks(uint64_t ticks) {
  __atomic_fetch_add(&this_process->own_ticks, ticks, __ATOMIC_RELAXED);
}

void process_flush(void) {
  uint64_t began = clock_ticks();
  heartbeat_stamp();
  store_flush(FLUSH_DURABLE);
  process_add_own_ticks(ticks_between(began, clock_ticks()));
}

void process_end(process_state state) {
  /* A thread of ours would keep alive a program that leaves main by pthread_exit. */
  if (state == PROCESS_FINISHED) heartbeat_stop();
  heartbeat_stamp();
  PUBLISH(this_process->state, state);
  store_flush(FLUSH_VISIBLE);
}

static void record_without_mpi(void) {
  process_record *record = this_process;
  record->flags |= PROCESS_WITHOUT_MPI;
  record->state = PROCESS_FINISHED;
  record->window_opened_at = record->window_opened_clock = record->first_anchor.ticks;
  process_close_window();
  process_attach(launch_find(), 0);
  if (record->rank == RANK_UNKNOWN) record->rank = 0;
  if (record->world_size <= record->rank) record->world_size = record->rank + 1;
}

static void say_how_to_report(const char *directory) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
  const char *quote = !directory[strspn(directory, plain)] ? ""
                      : strchr(directory, '\'')            ? "\""
                                                           : "'";
  say("to see this run: mpitap report %s%s%s", quote, directory, quote);
}

/* The lowest priority runs last, after any destructor of the program that calls MPI_Finalize. */
__attribute__((destructor(101))) void process_exit(void) {
  if (switches.disabled || !this_process || this_process->exited_at) return;
  KEEP_ERRNO;
  if (!process_is_attached()) {
    if (!regions_were_used()) return;
    record_without_mpi();
  }
  if (this_process->state == PROCESS_FINISHED) regions_note_open(this_thread.self);
  this_process->exited_at = clock_ticks();
  process_end(this_process->state == PROCESS_RUNNING ? PROCESS_EXITED : this_process->state);
  bool speaks =
      this_process->rank == 0 && !attached_to->has_token && config_number(SETTING_SUMMARY) != 0;
  if (speaks && store_directory()) say_how_to_report(store_directory());
}
