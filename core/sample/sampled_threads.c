#include "core/sample/sampled_threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/map.h"
#include "core/base/proc_files.h"
#include "core/base/safe_read.h"
#include "core/store/process.h"

enum {
  PERIOD_NS = 4000000,
  MOST_THREADS = 1024,
  SMALLEST_PAGE = 4096,
  /* The kernel puts up to 11 KiB on the stack for a signal, and the unwinder a few more. */
  LEAST_STACK = 48 << 10
};

sampled_thread *sampled_threads;

static sampled_thread *spares;
static map by_id;

static bool is_alive(pid_t id) { return syscall(SYS_tgkill, this_process->pid, id, 0) == 0; }

static bool note_thread(pid_t id, bool of_mpi) {
  if (map_get(&by_id, (uint64_t)id) || by_id.count == MOST_THREADS || !is_alive(id)) return false;
  sampled_thread *each = spares ? spares : store_keep(sizeof *each);
  if (!each || !map_put(&by_id, (uint64_t)id, each)) return false;
  spares = each->next;
  *each = (sampled_thread){sampled_threads, id, of_mpi, .queue = each->queue};
  sampled_threads = each;
  return true;
}

/* Not readdir, whose malloc would give the helper thread an arena of its own. */
bool sampled_threads_search(bool of_mpi) {
  static const char path[] = "/proc/self/task";
  bool found = note_thread((pid_t)syscall(SYS_gettid), of_mpi);
  /* The directory has a link for each thread, so most searches need no descriptor. */
  struct stat status;
  if (stat(path, &status) != 0 || status.st_nlink == by_id.count + 2) return found;
  int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return found;
  _Alignas(struct dirent64) char entries[2048];
  for (long size; (size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size; at += ((const struct dirent64 *)(entries + at))->d_reclen) {
      pid_t id = (pid_t)strtol(((const struct dirent64 *)(entries + at))->d_name, NULL, 10);
      if (id > 0) found |= note_thread(id, of_mpi);
    }
  }
  close(directory);
  return found;
}

/* The kernel's number for that clock, as pthread_getcpuclockid would give it. */
static clockid_t cpu_clock_of(pid_t id) { return (clockid_t)(~(unsigned)id << 3 | 6); }

static void stop_timer(sampled_thread *each) {
  if (each->state != TIMER_RUNNING) return;
  syscall(SYS_timer_delete, each->timer);
  each->state = TIMER_WANTED;
}

void sampled_threads_drop_ended(void) {
  for (sampled_thread **link = &sampled_threads, *each; (each = *link);) {
    if (is_alive(each->id)) {
      link = &each->next;
      continue;
    }
    stop_timer(each);
    map_remove(&by_id, (uint64_t)each->id);
    *link = each->next;
    each->next = spares;
    spares = each;
  }
}

/* The kernel knows one address in each thread's descriptor. 0 while the thread is still starting,
 * and UINTPTR_MAX if the kernel does not tell. */
static uintptr_t descriptor_of(pid_t id) {
  uintptr_t list = UINTPTR_MAX;
  size_t size;
  syscall(SYS_get_robust_list, id, &list, &size);
  return list;
}

/* glibc begins each new thread's stack equally far below its descriptor, and ends it with a page
 * that cannot be read. */
static bool has_small_stack(pid_t id, uintptr_t descriptor) {
  if (id == this_process->pid || descriptor == UINTPTR_MAX) return false;
  uintptr_t top = descriptor - (descriptor_of(0) - STACK_ADDRESS);
  for (uintptr_t depth = 0; depth < LEAST_STACK; depth += SMALLEST_PAGE) {
    char byte;
    if (!safe_read_text(&byte, (const char *)(top - depth), 1))
      return descriptor_of(id) == descriptor; /* or else it has just ended */
  }
  return false;
}

static bool start_timer(sampled_thread *each, uint32_t most_depth) {
  sample_queue *queue = &each->queue;
  if (!queue->samples) queue->samples = pages_allocate(QUEUE_LENGTH * raw_sample_size(most_depth));
  if (!queue->samples) return false;
  queue->most_depth = most_depth;
  queue->cpu_ns = cpu_clock_ns(cpu_clock_of(each->id));
  struct sigevent event = {.sigev_value.sival_ptr = queue,
                           .sigev_signo = SAMPLE_SIGNAL,
                           .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = each->id;
  if (syscall(SYS_timer_create, cpu_clock_of(each->id), &event, &each->timer) != 0) {
    if (errno != EINVAL && errno != ESRCH)
      process_note(NULL, "a thread is not sampled, because the kernel refused it a timer (%s)",
                   strerror(errno));
    return false;
  }
  const struct itimerspec times = {{0, PERIOD_NS}, {0, PERIOD_NS}};
  syscall(SYS_timer_settime, each->timer, 0, &times, NULL);
  return true;
}

/* glibc's threads for asynchronous files have small stacks too, but hardly compute. */
static void warn_if_it_computes(sampled_thread *each) {
  enum { NOTICEABLE_NS = 20000000 };
  if (cpu_clock_ns(cpu_clock_of(each->id)) < NOTICEABLE_NS) return;
  each->state = TIMER_REFUSED;
  process_note(NULL,
               "threads with less than %d KiB of stack are not sampled, because a signal could "
               "overflow it",
               LEAST_STACK >> 10);
}

void sampled_threads_start_timers(uint32_t most_depth) {
  for (sampled_thread *each = sampled_threads; each; each = each->next) {
    if (each->state == TIMER_CRAMPED) warn_if_it_computes(each);
    uintptr_t descriptor = each->state == TIMER_WANTED ? descriptor_of(each->id) : 0;
    if (!descriptor) continue;
    if (has_small_stack(each->id, descriptor))
      each->state = each->of_mpi ? TIMER_REFUSED : TIMER_CRAMPED;
    else
      each->state = start_timer(each, most_depth) ? TIMER_RUNNING : TIMER_REFUSED;
  }
}

void sampled_threads_stop_timers(void) {
  for (sampled_thread *each = sampled_threads; each; each = each->next) stop_timer(each);
}

bool sampled_thread_sleeps(pid_t id) {
  char path[48], text[128];
  snprintf(path, sizeof path, "/proc/self/task/%d/stat", id);
  read_small_file(path, text, sizeof text);
  const char *name_end = strrchr(text, ')');
  return name_end && (!strncmp(name_end, ") S", 3) || !strncmp(name_end, ") D", 3));
}
