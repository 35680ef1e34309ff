#include "core/sample/sampler.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "core/base/config.h"
#include "core/sample/sample_table.h"
#include "core/sample/sampled_threads.h"
#include "core/sample/unwinder.h"
#include "core/store/heartbeat.h"
#include "core/store/process.h"

/* The helper pauses for a small part of the time since it last found a new thread. So a thread
 * waits for its timer, and a sample for the file, no longer than that part of the run. */
enum { PAUSE_DIVISOR = 32, LEAST_PAUSE_NS = 10000000, MOST_PAUSE_NS = 500000000 };
enum { JUDGED_SPAN_NS = 250000000 };

/* From this release on, the kernel raises a CPU timer's signal on the way back to user code. */
#if defined(__x86_64__)
enum { SAFE_KERNEL_MAJOR = 5, SAFE_KERNEL_MINOR = 9 };
#else
enum { SAFE_KERNEL_MAJOR = 5, SAFE_KERNEL_MINOR = 16 };
#endif

/* The store's lock guards these. */
static sampler_record *totals;
static bool running;
static pid_t main_id;
static uint64_t process_cpu_ns, recent_main_ns;

static bool kernel_is_old(void) {
  struct utsname system;
  char *rest;
  if (uname(&system) != 0) return true;
  long major = strtol(system.release, &rest, 10), minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
  return major != SAFE_KERNEL_MAJOR ? major < SAFE_KERNEL_MAJOR : minor < SAFE_KERNEL_MINOR;
}

static bool has_profiler(void) {
  struct itimerval timer = {0};
  getitimer(ITIMER_PROF, &timer);
  return timerisset(&timer.it_value);
}

/* Why sampling might disturb this process, or null. */
static const char *find_hazard(void) {
  if (kernel_is_old()) return "on this old kernel a sample could end a system call with EINTR";
  if (has_profiler()) return "another profiler, such as gprof, could lose its samples";
  if (dlsym(RTLD_DEFAULT, "__tsan_init") || dlsym(RTLD_DEFAULT, "__msan_init"))
    return "a sanitizer has to see every signal handler";
  return NULL;
}

static void empty_queues(void) {
  uint64_t before = process_cpu_ns;
  for (sampled_thread *each = sampled_threads; each; each = each->next) {
    sample_queue *queue = &each->queue;
    thread_role role = each->id == main_id ? ROLE_MAIN : each->of_mpi ? ROLE_MPI : ROLE_WORKER;
    for (; queue->taken < ACQUIRE(queue->added); PUBLISH(queue->taken, queue->taken + 1)) {
      const raw_sample *sample = queue_slot(queue, queue->taken);
      sample_table_add(totals, sample, role);
      if (role == ROLE_MAIN) recent_main_ns += sample->cpu_ns;
    }
  }
  process_cpu_ns = cpu_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  if (process_is_recording()) totals->process_ns += ticks_between(before, process_cpu_ns);
}

/* A thread that hardly computes, and sleeps now, is blocked. */
static void judge_main_thread(int64_t now_ns) {
  static int64_t judged_ns;
  if (now_ns - judged_ns < JUDGED_SPAN_NS) return;
  totals->blocked =
      (int64_t)recent_main_ns < (now_ns - judged_ns) / 4 && sampled_thread_sleeps(main_id);
  judged_ns = now_ns;
  recent_main_ns = 0;
}

static int64_t look_around(int64_t now_ns) {
  static int64_t found_ns;
  STORE_LOCKED;
  if (!running) return now_ns + SECOND_NS;
  empty_queues();
  sampled_threads_drop_ended();
  if (sampled_threads_search(false) || !found_ns) found_ns = now_ns;
  sampled_threads_start_timers(totals->most_frames);
  judge_main_thread(now_ns);
  int64_t pause = (now_ns - found_ns) / PAUSE_DIVISOR;
  if (pause > MOST_PAUSE_NS) pause = MOST_PAUSE_NS;
  return now_ns + (pause > LEAST_PAUSE_NS ? pause : LEAST_PAUSE_NS);
}

static bool is_wanted(void) { return config_integer(SETTING_SAMPLE) != SAMPLE_OFF; }

void sampler_prepare(void) {
  STORE_LOCKED;
  if (is_wanted()) sampled_threads_search(false);
}

/* The most frames of a sample, or 0 if there are to be no samples. It asks the loader. */
static uint32_t set_up(void) {
  int64_t mode = config_integer(SETTING_SAMPLE);
  const char *hazard = mode == SAMPLE_AUTO ? find_hazard() : NULL;
  if (hazard) {
    process_note(NULL, "sampling is off, because %s; --sample on samples anyway", hazard);
    return 0;
  }
  if (!sample_signal_install()) {
    process_note(NULL, "sampling is off, because it needs glibc on x86-64 or aarch64");
    return 0;
  }
  if (mode != SAMPLE_STACKS) return 1;
  if (unwinder_prepare()) return MOST_SAMPLE_FRAMES;
  process_note(NULL,
               "samples have no stacks, because the program's libgcc_s is not safe in a signal "
               "handler; that needs GCC 12's, built for glibc 2.35");
  return 1;
}

static void add_totals(uint32_t most_frames) {
  STORE_LOCKED;
  totals = most_frames ? store_record(&process_arena, RECORD_SAMPLER, sizeof *totals) : NULL;
  if (!totals) return;
  totals->most_frames = most_frames;
  store_publish(&process_arena);
  main_id = (pid_t)syscall(SYS_gettid);
}

void sampler_start(void) {
  KEEP_ERRNO;
  static bool tried;
  if (!is_wanted() || this_process->losses & LOST_HEARTBEAT) return;
  if (!__atomic_exchange_n(&tried, true, __ATOMIC_RELAXED)) {
    add_totals(set_up());
    dlerror(); /* the program must not find ours */
  }
  {
    STORE_LOCKED;
    if (!totals || running) return;
    sampled_threads_search(true);
    process_cpu_ns = cpu_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    running = true;
  }
  heartbeat_add_task(look_around);
}

/* A signal handler may get here while this thread is half way through a change of the store. */
static bool may_collect(void) { return !process_disabled && !store_is_held(); }

void sampler_collect(void) {
  if (!may_collect()) return;
  STORE_LOCKED;
  if (running) empty_queues();
}

void sampler_stop(void) {
  if (!may_collect()) return;
  STORE_LOCKED;
  if (!running) return;
  running = false;
  sampled_threads_stop_timers();
  empty_queues();
  totals->blocked = false;
}
