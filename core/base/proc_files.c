#include "core/base/proc_files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/own_io.h"

unsigned read_small_file(const char *path, char *text, unsigned size) {
  ssize_t length = 0;
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    length = own_read(file, text, size - 1);
    close(file);
  }
  if (length < 0) length = 0;
  text[length] = '\0';
  return (unsigned)length;
}

uint64_t process_stat(int pid, int field) {
  char path[40] = "/proc/self/stat", text[1024];
  if (pid != OWN_PID) snprintf(path, sizeof path, "/proc/%d/stat", pid);
  read_small_file(path, text, sizeof text);
  const char *at = strrchr(text, ')'); /* the second field, a name, may hold anything */
  for (int passed = 2; at && passed < field; passed++) at = strchr(at + 1, ' ');
  return at ? strtoull(at, NULL, 10) : 0;
}

uint64_t pid_namespace(void) {
  struct stat status;
  return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}
