#include "core/api/recorder.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/base/loaded_objects.h"
#include "core/base/message.h"
#include "core/base/proc_files.h"
#include "core/profile/regions.h"
#include "core/profile/setup_until.h"
#include "core/profile/thread_pool.h"
#include "core/profile/window.h"
#include "core/sample/intervals.h"
#include "core/sample/sampler.h"
#include "core/store/heartbeat.h"

/* A loop that does nothing but poll leaves gaps of one or two clock pairs, mostly the wrapper's. */
enum { POLL_GAP_CLOCK_PAIRS = 6 };

static const launch *attached_to;

/* A child that is forked before MPI starts takes the timers with it, and may become the rank. Its
 * parent must then leave no run, and learns so through this shared flag. */
static bool *family_has_run;

static void share_with_children(void) {
  STORE_LOCKED;
  if (family_has_run || attached_to || !this_process) return;
  launch_find(); /* an orphan could not find its launcher */
  void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page != MAP_FAILED) family_has_run = page;
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(share_with_children, NULL, NULL);
}

void recorder_disable(void) {
  process_disabled = true;
  epoch_advance();
  thread_disable();
}

static void describe_program(void) {
  char text[4096];
  process_text(TEXT_PROGRAM, program_path());
  unsigned length = read_small_file("/proc/self/cmdline", text, sizeof text);
  for (unsigned at = 0; at + 1 < length; at++) {
    if (!text[at]) text[at] = ' ';
  }
  process_text(TEXT_COMMAND, text);
  process_text(TEXT_VERSION, MPITAP_VERSION);
  if (*config_text(SETTING_COMPONENT)) process_text(TEXT_COMPONENT, config_text(SETTING_COMPONENT));
  for (setting_id id = 0; id < SETTING_COUNT; id++)
    process_named_text(TEXT_SETTING, setting_table[id].name, config_text(id),
                       strlen(config_text(id)));
}

static void describe_process(process_record *record) {
  cpu_set_t cpus;
  record->pid = getpid();
  record->pid_started = process_stat(OWN_PID, STAT_STARTED);
  record->pid_namespace = pid_namespace();
  read_small_file("/proc/sys/kernel/random/boot_id", record->boot_id, sizeof record->boot_id);
  record->boot_id[strcspn(record->boot_id, "\n")] = '\0';
  /* In a time namespace the clocks are not the machine's, so the process counts as on another. */
  char offsets[128];
  unsigned length = read_small_file("/proc/self/timens_offsets", offsets, sizeof offsets);
  if (strpbrk(offsets, "123456789"))
    snprintf(record->boot_id + 24, 13, "%012llx",
             (unsigned long long)hash_bytes(0, offsets, length) >> 16);
  record->cores = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (uint32_t)CPU_COUNT(&cpus) : 1;
  record->flush_seconds = config_number(SETTING_FLUSH);
  record->clock_pair_ticks = clock_pair_ticks();
}

void recorder_attach(const launch *found, uint32_t thread) {
  uint64_t began = clock_ticks();
  {
    STORE_LOCKED;
    if (attached_to) return;
    PUBLISH(attached_to, found);
    if (family_has_run) POKE(*family_has_run, true);
    pthread_atfork(NULL, NULL, recorder_disable); /* a child would write into this rank's record */
    this_process->rank = found->rank;
    this_process->world_size = found->size;
    this_process->main_thread = thread;
    describe_process(this_process);
    describe_program();
    poll_gap_ticks = (uint64_t)(POLL_GAP_CLOCK_PAIRS * this_process->clock_pair_ticks);
    if (getenv("TEST_SLOW_POLLS")) poll_gap_ticks = UINT32_MAX;
    process_stamp();
    store_attach(config_text(SETTING_OUTPUT), found, (write_mode)config_integer(SETTING_WRITE),
                 thread);
  }
  if (!store_directory()) return;
  if (this_process->state == PROCESS_RUNNING) {
    sampler_prepare();
    heartbeat_start();
  }
  process_add_own_ticks(ticks_between(began, clock_ticks()));
}

bool recorder_is_attached(void) { return ACQUIRE(attached_to) != NULL; }

void recorder_open_window(void) {
  if (store_directory()) sampler_start();
  window_open();
  setup_until_start();
  intervals_start();
}

void recorder_close_window(void) {
  intervals_mark_end();
  window_close();
  sampler_stop();
}

void recorder_restart_window(void) {
  window_restart();
  steps_restart();
  intervals_start();
}

void recorder_flush(void) {
  uint64_t began = clock_ticks();
  sampler_collect();
  process_stamp();
  store_flush(FLUSH_DURABLE);
  process_add_own_ticks(ticks_between(began, clock_ticks()));
}

void recorder_end(process_state state) {
  sampler_stop();
  /* A thread of ours would keep alive a program that leaves main by pthread_exit. */
  if (state == PROCESS_FINISHED) heartbeat_stop();
  intervals_mark_end();
  process_stamp();
  PUBLISH(this_process->state, state);
  store_flush(state == PROCESS_FINISHED ? FLUSH_VISIBLE : FLUSH_LAST);
}

static bool has_timers_to_record(void) {
  return this_process->pid == getpid() && !(family_has_run && PEEK(*family_has_run)) &&
         process_has_regions();
}

static void record_without_mpi(void) {
  process_record *record = this_process;
  record->flags |= PROCESS_WITHOUT_MPI;
  record->state = PROCESS_FINISHED;
  record->window_opened_at = record->window_opened_clock = record->first_anchor.ticks;
  window_close();
  recorder_attach(launch_find(), 0);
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
__attribute__((destructor(101))) void recorder_exit(void) {
  if (process_disabled || !this_process || this_process->exited_at) return;
  if (!attached_to && !has_timers_to_record()) return;
  KEEP_ERRNO;
  this_thread.in_api = UINTPTR_MAX; /* keeps signal handlers out */
  if (!attached_to) record_without_mpi();
  if (this_process->state == PROCESS_FINISHED) regions_note_open(this_thread.self);
  this_process->exited_at = clock_ticks();
  recorder_end(this_process->state == PROCESS_RUNNING ? PROCESS_EXITED : this_process->state);
  if (this_process->rank == 0 && !attached_to->has_token && config_integer(SETTING_SUMMARY) &&
      store_directory())
    say_how_to_report(store_directory());
  this_thread.in_api = 0;
}
