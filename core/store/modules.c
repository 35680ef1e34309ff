#include "core/store/modules.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/loaded_objects.h"
#include "core/base/map.h"
#include "core/store/epoch.h"
#include "core/store/store.h"

enum { MOST_MODULES = 0xfffe };

typedef struct search {
  uintptr_t address;
  const module_record *found;
} search;

static uint64_t unloads;

void modules_note_unload(void) {
  __atomic_add_fetch(&unloads, 1, __ATOMIC_RELAXED);
  epoch_advance();
}

uint64_t modules_unload_count(void) { return PEEK(unloads); }

static module_record *add_module(const struct dl_phdr_info *object, uint32_t id) {
  char resolved[PATH_MAX];
  const char *path = *object->dlpi_name ? object->dlpi_name : program_path();
  if (*path != '/' && realpath(path, resolved)) path = resolved;
  size_t length = strlen(path), id_size = 0;
  module_record *record = store_record(&process_arena, RECORD_MODULE, sizeof *record + length + 1);
  if (!record) return NULL;
  record->id = id;
  record->load_bias = object->dlpi_addr;
  memcpy(record->path, path, length + 1);
  const void *build_id = object_note(object, "GNU", NT_GNU_BUILD_ID, &id_size);
  if (build_id && id_size <= sizeof record->build_id) {
    memcpy(record->build_id, build_id, id_size);
    record->build_id_size = (uint32_t)id_size;
  }
  struct stat status;
  if (stat(path, &status) == 0) {
    record->file_size = status.st_size;
    record->file_modified_ns = (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
  }
  store_publish(&process_arena);
  return record;
}

static bool holds(const struct dl_phdr_info *object, uintptr_t address) {
  for (int index = 0; index < object->dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
    if (segment->p_type == PT_LOAD &&
        address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
      return true;
  }
  return false;
}

static int visit(struct dl_phdr_info *object, size_t size, void *data) {
  static map known;
  static uint32_t count;
  search *wanted = data;
  (void)size;
  if (!holds(object, wanted->address)) return 0;
  /* Another library may take the address of one that was unloaded. */
  uint64_t key = hash_bytes(object->dlpi_addr, object->dlpi_name, strlen(object->dlpi_name));
  module_record *record = map_get(&known, key);
  if (!record && count < MOST_MODULES) {
    record = add_module(object, count);
    count += record != NULL;
    if (record) map_put(&known, key, record);
  }
  wanted->found = record;
  return 1;
}

code_frame modules_frame(const void *address) {
  STORE_LOCKED;
  search wanted = {(uintptr_t)address, NULL};
  dl_iterate_phdr(visit, &wanted);
  if (!wanted.found) return FRAME_OFFSET(wanted.address);
  return (uint64_t)(wanted.found->id + 1) << 48 |
         FRAME_OFFSET(wanted.address - wanted.found->load_bias);
}
