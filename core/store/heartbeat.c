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

enum { MOST_TASKS = 6 };
static struct {
  heartbeat_task *run;
  int64_t due_ns;
} tasks[MOST_TASKS];

static int64_t stamp_and_flush(int64_t now) {
  static int64_t flush_due;
  const int64_t flush_ns = (int64_t)(this_process->flush_seconds * 1e9);
  if (flush_due) {
    process_stamp();
    store_flush(now >= flush_due ? FLUSH_DURABLE : FLUSH_UNMAPPED);
  }
  if (now >= flush_due) flush_due = now + flush_ns;
  return now + SECOND_NS < flush_due ? now + SECOND_NS : flush_due;
}

static void *run_tasks(void *unused) {
  pthread_mutex_lock(&lock);
  while (running) {
    int next = 0;
    for (int i = 1; i < MOST_TASKS && tasks[i].run; i++) {
      if (tasks[i].due_ns < tasks[next].due_ns) next = i;
    }
    int64_t now = (int64_t)clock_system_ticks(), due = tasks[next].due_ns;
    if (now < due) {
      pthread_cond_timedwait(&wake, &lock, &(struct timespec){due / SECOND_NS, due % SECOND_NS});
      continue;
    }
    heartbeat_task *run = tasks[next].run;
    tasks[next].due_ns = INT64_MAX;
    pthread_mutex_unlock(&lock);
    due = run(now);
    pthread_mutex_lock(&lock);
    if (due < tasks[next].due_ns) tasks[next].due_ns = due;
  }
  pthread_mutex_unlock(&lock);
  return unused;
}

void heartbeat_add_task(heartbeat_task *task) {
  pthread_mutex_lock(&lock);
  int place = 0;
  while (place < MOST_TASKS - 1 && tasks[place].run && tasks[place].run != task) place++;
  tasks[place].run = task;
  tasks[place].due_ns = 0;
  if (running) pthread_cond_signal(&wake);
  pthread_mutex_unlock(&lock);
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
  int error = pthread_create(&helper, NULL, run_tasks, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!error) pthread_setname_np(helper, "mpitap");
  return error;
}

void heartbeat_start(void) {
  KEEP_ERRNO;
  heartbeat_add_task(stamp_and_flush);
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
