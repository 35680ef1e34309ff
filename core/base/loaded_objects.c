#include "core/base/loaded_objects.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

typedef struct search {
  uintptr_t address;
  int wanted_number, number;
  loaded_object *found;
} search;

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
  (void)size;
  search *state = data;
  loaded_object object = {*info, UINTPTR_MAX, 0, state->number++};
  for (const ElfW(Phdr) *each = info->dlpi_phdr; each < info->dlpi_phdr + info->dlpi_phnum;
       each++) {
    if (each->p_type != PT_LOAD) continue;
    if (!object.end) object.start = info->dlpi_addr + each->p_vaddr;
    object.end = info->dlpi_addr + each->p_vaddr + each->p_memsz;
  }
  bool holds = object.start <= state->address && state->address < object.end;
  if (!holds && object.number != state->wanted_number) return 0;
  *state->found = object;
  return 1;
}

bool object_at(const void *address, loaded_object *found) {
  return address && dl_iterate_phdr(visit, &(search){(uintptr_t)address, -1, 0, found});
}

bool object_numbered(int number, loaded_object *found) {
  return dl_iterate_phdr(visit, &(search){UINTPTR_MAX, number, 0, found});
}

int objects_loaded(void) {
  loaded_object none;
  search state = {UINTPTR_MAX, -1, 0, &none};
  dl_iterate_phdr(visit, &state);
  return state.number;
}

/* The file that is mapped at the program's start. */
static void find_mapped_program(char path[PATH_MAX]) {
  loaded_object program;
  FILE *maps = object_numbered(0, &program) ? fopen("/proc/self/maps", "re") : NULL;
  if (!maps) return;
  char line[PATH_MAX + 128];
  while (!*path && fgets(line, sizeof line, maps)) {
    const char *file = strchr(line, '/'), *end = strchr(line, '-');
    if (file && end && strtoull(end + 1, NULL, 16) > program.start)
      snprintf(path, PATH_MAX, "%.*s", (int)strcspn(file, "\n"), file);
  }
  fclose(maps);
}

const char *program_path(void) {
  static char path[PATH_MAX];
  /* The kernel gives no loader's address if it took the loader for the program. */
  if (!*path && !getauxval(AT_BASE)) find_mapped_program(path);
  if (!*path && readlink("/proc/self/exe", path, sizeof path - 1) < 0)
    return program_invocation_name;
  return path;
}

/* 0 if the dynamic section has no such entry. */
static uintptr_t dynamic_entry(const loaded_object *object, int tag) {
  for (int index = 0; index < object->info.dlpi_phnum; index++) {
    const ElfW(Phdr) *segment = &object->info.dlpi_phdr[index];
    if (segment->p_type != PT_DYNAMIC) continue;
    const ElfW(Dyn) *entry = (const void *)(object->info.dlpi_addr + segment->p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
  }
  return 0;
}

static const char *names_of(const loaded_object *object) {
  uintptr_t address = dynamic_entry(object, DT_STRTAB);
  /* The loader relocates this address, unless the section is read-only. */
  return (const char *)(address < object->start ? object->info.dlpi_addr + address : address);
}

bool object_mentions(const loaded_object *object, const char *text) {
  return memmem(names_of(object), dynamic_entry(object, DT_STRSZ), text, strlen(text)) != NULL;
}

const char *object_soname(const loaded_object *object) {
  uintptr_t offset = dynamic_entry(object, DT_SONAME);
  return offset ? names_of(object) + offset : basename(object->info.dlpi_name);
}

const void *object_note(const struct dl_phdr_info *object, const char *owner, uint32_t type,
                        size_t *size) {
  for (const ElfW(Phdr) *segment = object->dlpi_phdr;
       segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
    if (segment->p_type != PT_NOTE) continue;
    const char *start = (const char *)(object->dlpi_addr + segment->p_vaddr);
    size_t pad = segment->p_align == 8 ? 7 : 3;
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
      const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(start + at);
      size_t contents = (at + sizeof *note + note->n_namesz + pad) & ~pad;
      if (contents + note->n_descsz > segment->p_memsz) break;
      if (note->n_type == type && note->n_namesz == strlen(owner) + 1 &&
          memcmp(note + 1, owner, note->n_namesz) == 0) {
        *size = note->n_descsz;
        return start + contents;
      }
      at = (contents + note->n_descsz + pad) & ~pad;
    }
  }
  return NULL;
}
