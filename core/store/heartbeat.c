#include "core/store/heartbeat.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "core/base/clock.h"
#include "core/store/process.h"
#include "core/store/store.h"

#define SECOND_NS INT64_C(1000000000)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static pthread_t helper;
static bool running;

/* Ever rarer, up to one a minute: enough to follow drift, and small for a run of any length. */
static void keep_anchor(const clock_anchor *anchor) {
  static int64_t due_ns, interval_ns = SECOND_NS;
  if (!switches.trace_open || anchor->monotonic_ns < due_ns) return;
  due_ns = anchor->monotonic_ns + interval_ns;
  if (interval_ns < 60 * SECOND_NS) interval_ns *= 2;
  anchor_record *record = store_record(&process_arena, RECORD_ANCHOR, sizeof *record);
  if (!record) return;
  record->anchor = *anchor;
  store_publish(&process_arena);
}

void heartbeat_stamp(void) {
  STORE_LOCKED;
  clock_anchor anchor = clock_anchor_now();
  uint64_t beats = this_process->beats + 1;
  this_process->latest[beats % 2] = anchor;
  PUBLISH(this_process->beats, beats);
  keep_anchor(&anchor);
}

/* False if the thread is to stop. */
static bool sleep_until(int64_t time_ns) {
  struct timespec deadline = {time_ns / SECOND_NS, time_ns % SECOND_NS};
  pthread_mutex_lock(&lock);
  while (running && pthread_cond_timedwait(&wake, &lock, &deadline) == 0) continue;
  bool go_on = running;
  pthread_mutex_unlock(&lock);
  return go_on;
}

static void *beat(void *unused) {
  const int64_t flush_ns = (int64_t)(this_process->flush_seconds * 1e9);
  int64_t now = (int64_t)clock_system_ticks(), flush_due = now + flush_ns;
  while (sleep_until(now + SECOND_NS < flush_due ? now + SECOND_NS : flush_due)) {
    now = (int64_t)clock_system_ticks();
    heartbeat_stamp();
    store_flush(now >= flush_due ? FLUSH_DURABLE : FLUSH_STRAYS);
    if (now >= flush_due) flush_due = now + flush_ns;
  }
  return unused;
}

static int create_helper(void) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&wake, &attributes);
  pthread_condattr_destroy(&attributes);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  int error = pthread_create(&helper, NULL, beat, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!error) pthread_setname_np(helper, "mpitap");
  return error;
}

void heartbeat_start(void) {
  KEEP_ERRNO;
  pthread_mutex_lock(&lock);
  bool started = running = running || create_helper() == 0;
  pthread_mutex_unlock(&lock);
  if (!started) store_lose(LOST_HEARTBEAT, 0);
}

void heartbeat_stop(void) {
  pthread_mutex_lock(&lock);
  bool was_running = running;
  running = false;
  if (was_running) pthread_cond_signal(&wake);
  pthread_mutex_unlock(&lock);
  if (was_running) pthread_join(helper, NULL);
}
