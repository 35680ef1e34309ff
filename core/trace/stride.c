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
#include "core/base/loaded_objects.h"
#include "core/base/map.h"
#include "core/store/store.h"

static uint64_t program_key(void) {
  STORE_LOCKED;
  const char *path = program_path(), *component = config_text(SETTING_COMPONENT);
  return hash_bytes(hash_bytes(0, path, strlen(path)), component, strlen(component));
}

/* Maps each program that has announced itself to 1 + its lowest rank. */
static void read_first_ranks(const char *path, map *firsts) {
  DIR *folder = opendir(path);
  if (!folder) return;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    char *dot;
    uint64_t program = strtoull(entry->d_name, &dot, 16);
    if (dot == entry->d_name || *dot != '.') continue;
    uintptr_t first = 1 + strtoul(dot + 1, NULL, 10), known = (uintptr_t)map_get(firsts, program);
    if (!known || first < known) map_put(firsts, program, (void *)first);
  }
  closedir(folder);
}

static char markers[PATH_MAX + 16]; /* the folder; empty unless this rank has looked in it */

void stride_announce(int rank) {
  if (config_integer(SETTING_TRACE_STRIDE) == 1 || rank < 0 || !store_directory()) return;
  snprintf(markers, sizeof markers, "%s/programs", store_directory());
  mkdir(markers, 0777);
  map firsts = {0};
  read_first_ranks(markers, &firsts);
  uintptr_t first = (uintptr_t)map_get(&firsts, program_key());
  map_clear(&firsts);
  if (first && first - 1 <= (uintptr_t)rank) return;
  char path[sizeof markers + 48];
  snprintf(path, sizeof path, "%s/%016" PRIx64 ".%d", markers, program_key(), rank);
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file >= 0) close(file);
}

int stride_select(int rank, int size) {
  map firsts = {0}, is_first = {0};
  read_first_ranks(markers, &firsts);
  for (size_t slot = 0; slot < firsts.capacity; slot++)
    map_put(&is_first, (uintptr_t)firsts.slots[slot].value - 1, &is_first);
  int count = 0, first = 0, stride = (int)config_integer(SETTING_TRACE_STRIDE);
  bool selected = false;
  for (int each = 0; each < size; each++) {
    if (map_get(&is_first, (uint64_t)each)) first = each;
    if ((each - first) % stride != 0) continue;
    count++;
    selected |= each == rank;
  }
  map_clear(&firsts);
  map_clear(&is_first);
  return selected ? count : 0;
}
