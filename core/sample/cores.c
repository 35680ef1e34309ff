#include "core/sample/cores.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/kernel_counts.h"
#include "core/base/proc_files.h"
#include "core/profile/window.h"
#include "core/store/store.h"

typedef struct watched_thread {
  int id;
  double cpu_seconds, queued_seconds;
} watched_thread;

/* The threads of one look at /proc, which lists them in the order of their making. */
typedef struct thread_list {
  watched_thread *items;
  size_t count, room;
} thread_list;

static thread_list lists[2];
static int helper_id;

static launcher_kind find_launcher(void) {
  if (getenv("I_MPI_HYDRA_UUID")) return LAUNCHER_INTEL;
  if (getenv("OMPI_COMM_WORLD_RANK")) return LAUNCHER_OPEN_MPI;
  if (getenv("MPI_LOCALRANKID")) return LAUNCHER_HYDRA;
  return getenv("SLURM_STEP_ID") ? LAUNCHER_SLURM : LAUNCHER_UNKNOWN;
}

void cores_describe_launch(usage_record *usage) {
  char text[8];
  read_small_file("/sys/devices/system/cpu/smt/active", text, sizeof text);
  usage->cpus_a_core = *text == '1' ? 2 : 1;
  usage->launcher = find_launcher();
}

/* The kernel grants as much of a request for all CPUs as the job's control group allows. */
void cores_count_node(usage_record *usage) {
  helper_id = kernel_this_thread().proc_id;
  cpu_set_t own, all;
  memset(&all, 0xff, sizeof all);
  if (sched_getaffinity(0, sizeof own, &own) != 0 || sched_setaffinity(0, sizeof all, &all) != 0)
    return;
  if (sched_getaffinity(0, sizeof all, &all) == 0) usage->node_cpus = (uint32_t)CPU_COUNT(&all);
  sched_setaffinity(0, sizeof own, &own);
}

static void add_thread(thread_list *list, int id) {
  kernel_counts times = kernel_read_times(id);
  if (isnan(times.queued_seconds)) return;
  if (list->count == list->room) {
    size_t room = 2 * list->room + 16;
    watched_thread *items = store_keep(room * sizeof *items);
    if (!items) return;
    if (list->count) memcpy(items, list->items, list->count * sizeof *items);
    *list = (thread_list){items, list->count, room};
  }
  list->items[list->count++] = (watched_thread){id, times.cpu_seconds, times.queued_seconds};
}

/* opendir would call the program's allocator. */
static void list_threads(thread_list *list) {
  list->count = 0;
  int directory = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (directory < 0) return;
  _Alignas(struct dirent64) char entries[1024];
  for (long size; (size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0;) {
    for (const char *at = entries; at < entries + size;) {
      const struct dirent64 *entry = (const struct dirent64 *)at;
      int id = (int)strtol(entry->d_name, NULL, 10);
      if (id > 0 && id != helper_id) add_thread(list, id);
      at += entry->d_reclen;
    }
  }
  close(directory);
}

/* What a thread has done since the earlier list, which is searched from `*place` on. */
static watched_thread since(const thread_list *earlier, size_t *place, watched_thread now) {
  for (size_t at = *place; at < earlier->count; at++) {
    if (earlier->items[at].id != now.id) continue;
    now.cpu_seconds -= earlier->items[at].cpu_seconds;
    now.queued_seconds -= earlier->items[at].queued_seconds;
    *place = at + 1;
    break;
  }
  return now;
}

static void add_cpus(cpu_mask *cpus, int thread_id) {
  cpu_mask own;
  if (sched_getaffinity(thread_id, sizeof own, (cpu_set_t *)&own) != 0) return;
  for (size_t word = 0; word < MOST_CPUS / 64; word++) cpus->words[word] |= own.words[word];
}

/* MPI's own threads mostly sleep, and do not count. */
static bool is_busy(watched_thread work, double seconds) {
  return work.cpu_seconds + work.queued_seconds >= seconds / 8 && work.cpu_seconds >= seconds / 200;
}

void cores_watch_threads(usage_record *usage, double seconds, double recorded) {
  static double threaded_seconds, thread_seconds;
  thread_list earlier = lists[0], now = lists[1];
  list_threads(&now);
  lists[now.count == 0] = now;
  if (now.count) lists[1] = earlier;
  int main_id = window_main_thread().proc_id, busy = 0;
  cpu_mask cpus = {0};
  add_cpus(&cpus, window_main_thread().id);
  size_t place = 0;
  for (size_t i = 0; recorded > 0 && i < now.count; i++) {
    watched_thread work = since(&earlier, &place, now.items[i]);
    if (!is_busy(work, seconds)) continue;
    busy++;
    if (work.id == main_id) continue;
    add_cpus(&cpus, work.id);
    usage->other_cpu_seconds += recorded * work.cpu_seconds;
    usage->other_queued_seconds += recorded * work.queued_seconds;
  }
  /* A program may bind its threads after MPI_Init, so a later look replaces an earlier one. */
  if (busy > 1 || threaded_seconds == 0) usage->cpus = cpus;
  if (busy < 2) return;
  threaded_seconds += seconds;
  thread_seconds += busy * seconds;
  usage->busy_threads = thread_seconds / threaded_seconds;
}
