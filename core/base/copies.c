#include "core/base/copies.h"

#include "core/base/settings.h"

enum { COPY_NOTE = 1 };

/* Marks each object that holds a copy. A symbol would not do: a program need not export its own.
 * All releases know each other by this note. */
__attribute__((section(".note.mpitap"), aligned(4), used)) static const struct {
  ElfW(Nhdr) header;
  char owner[8];
  uint32_t contents;
} copy_note = {{sizeof "mpitap", sizeof(uint32_t), COPY_NOTE}, "mpitap", 0};

static int find_note(struct dl_phdr_info *object, size_t size, void *found) {
  return (*(const void **)found = object_note(object, copy_note.owner, COPY_NOTE, &size)) != NULL;
}

bool object_holds_mpitap(const loaded_object *object) {
  size_t size;
  return object_note(&object->info, copy_note.owner, COPY_NOTE, &size) != NULL;
}

bool this_copy_records(void) {
  if (!settings_enable_mpitap()) return false;
  const void *first = NULL;
  dl_iterate_phdr(find_note, (void *)&first);
  return !first || first == &copy_note.contents;
}
