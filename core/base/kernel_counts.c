#include "core/base/kernel_counts.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "core/base/own_io.h"
#include "core/base/proc_files.h"

static double number_at(const char *text) {
  char *end;
  double number = (double)strtoull(text, &end, 10);
  return end == text ? NAN : number;
}

static double number_after(const char *text, const char *label) {
  const char *found = strstr(text, label);
  return found ? number_at(found + strlen(label)) : NAN;
}

kernel_thread kernel_this_thread(void) {
  kernel_thread self = {.id = (int)syscall(SYS_gettid)};
  pthread_getcpuclockid(pthread_self(), &self.cpu_clock);
  char link[32] = "";
  const char *last =
      readlink("/proc/thread-self", link, sizeof link - 1) > 0 ? strrchr(link, '/') : NULL;
  self.proc_id = last ? (int)strtol(last + 1, NULL, 10) : self.id;
  return self;
}

kernel_counts kernel_read_times(int proc_id) {
  char path[48], text[80];
  snprintf(path, sizeof path, "/proc/self/task/%d/schedstat", proc_id);
  read_small_file(path, text, sizeof text);
  /* A kernel that has these counts switched off gives zeros. */
  if (strcmp(text, "0 0 0\n") == 0) *text = '\0';
  return (kernel_counts){1e-9 * number_at(text), 1e-9 * number_after(text, " "), NAN, NAN};
}

kernel_counts kernel_read_counts(kernel_thread which) {
  kernel_counts counts = kernel_read_times(which.proc_id);
  struct timespec cpu;
  if (clock_gettime(which.cpu_clock, &cpu) == 0)
    counts.cpu_seconds = (double)cpu.tv_sec + 1e-9 * (double)cpu.tv_nsec;
  char text[256];
  /* The kernel's counts do not yet include the read that fetches them. */
  uint64_t own_reads = PEEK(own_bytes_read), own_writes = PEEK(own_bytes_written);
  read_small_file("/proc/self/io", text, sizeof text);
  counts.bytes_read = number_after(text, "rchar:") - (double)own_reads;
  counts.bytes_written = number_after(text, "wchar:") - (double)own_writes;
  return counts;
}

kernel_memory kernel_read_memory(void) {
  char text[2048];
  read_small_file("/proc/self/status", text, sizeof text);
  return (kernel_memory){1024 * number_after(text, "VmHWM:"),
                         1024 * (number_after(text, "RssAnon:") + number_after(text, "VmSwap:"))};
}

double kernel_free_memory(void) {
  char text[256];
  read_small_file("/proc/meminfo", text, sizeof text);
  return 1024 * number_after(text, "MemAvailable:");
}

/* `group` is a path that ends at a newline. Each group above it limits it too. */
static double tightest_limit(const char *root, const char *group, const char *file) {
  static const double unlimited = 0x1p62; /* version 1 of control groups gives nearly 2^63 */
  double least = unlimited;
  for (int length = (int)strcspn(group, "\n"); length >= 0; length--) {
    if (group[length] != '/' && group[length] != '\n') continue;
    char path[512], text[32];
    snprintf(path, sizeof path, "%s%.*s/%s", root, length, group, file);
    read_small_file(path, text, sizeof text);
    if (isless(number_at(text), least)) least = number_at(text);
  }
  return least < unlimited ? least : NAN;
}

double kernel_memory_limit(void) {
  char groups[2048];
  read_small_file("/proc/self/cgroup", groups, sizeof groups);
  const char *first = strstr(groups, ":memory:/"), *unified = strstr(groups, "0::/");
  if (first)
    return tightest_limit("/sys/fs/cgroup/memory", strchr(first, '/'), "memory.limit_in_bytes");
  return unified ? tightest_limit("/sys/fs/cgroup", strchr(unified, '/'), "memory.max") : NAN;
}
