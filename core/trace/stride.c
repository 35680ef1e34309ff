#include "core/trace/stride.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/config.h"
#include "core/base/map.h"
#include "core/store/modules.h"
#include "core/store/store.h"

static uint64_t program_key(void) {
  STORE_LOCKED;
  const char *path = modules_program(), *component = config_text(SETTING_COMPONENT);
  return hash_bytes(hash_bytes(0, path, strlen(path)), component, strlen(component));
}

/* The lowest rank that this program has announced, or `rank` if that is lower. */
static int lowest_rank(int rank, bool announce) {
  char path[PATH_MAX + 16], name[48];
  snprintf(path, sizeof path, "%s/programs", store_directory());
  if (announce) mkdir(path, 0777);
  DIR *folder = opendir(path);
  if (!folder) return 0;
  int lowest = rank;
  size_t prefix = (size_t)snprintf(name, sizeof name, "%016" PRIx64 ".", program_key());
  for (const struct dirent *entry; (entry = readdir(folder));) {
    long other =
        strncmp(entry->d_name, name, prefix) == 0 ? strtol(entry->d_name + prefix, NULL, 10) : rank;
    if (other < lowest) lowest = (int)other;
  }
  if (announce && lowest == rank) {
    snprintf(name + prefix, sizeof name - prefix, "%d", rank);
    int file = openat(dirfd(folder), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0) close(file);
  }
  closedir(folder);
  return lowest;
}

static bool announced;

void stride_announce(int rank) {
  announced = config_number(SETTING_TRACE_STRIDE) > 1 && rank >= 0 && store_directory();
  if (announced) lowest_rank(rank, true);
}

bool stride_selects(int rank) {
  return (rank - (announced ? lowest_rank(rank, false) : 0)) %
             (int)config_number(SETTING_TRACE_STRIDE) ==
         0;
}
