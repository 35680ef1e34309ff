#include "core/store/heartbeat.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "core/base/clock.h"
#include "core/store/process.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wake;
static pthread_t helper;
static bool running;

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
    process_stamp();
    store_flush(now >= flush_due ? FLUSH_DURABLE : FLUSH_UNMAPPED);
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
  if (!started) store_mark_loss(LOST_HEARTBEAT, 0);
}

void heartbeat_stop(void) {
  pthread_mutex_lock(&lock);
  bool was_running = running;
  running = false;
  if (was_running) pthread_cond_signal(&wake);
  pthread_mutex_unlock(&lock);
  if (was_running) pthread_join(helper, NULL);
}
