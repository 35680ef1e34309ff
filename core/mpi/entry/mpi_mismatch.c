#include "core/mpi/entry/mpi_mismatch.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/api/recorder.h"
#include "core/base/message.h"
#include "core/store/modules.h"

enum { MOST_CANDIDATES = 32, COPY_NOTE = 1 };

/* Marks each object that holds a copy. A symbol would not do: a program need not export its own. */
__attribute__((section(".note.mpitap"), aligned(4), used)) static const struct {
  ElfW(Nhdr) header;
  char owner[8];
  uint32_t contents;
} copy_note = {{sizeof "mpitap", sizeof(uint32_t), COPY_NOTE}, "mpitap", 0};

typedef struct company {
  const void *first_copy;
  int count;
  const char *candidates[MOST_CANDIDATES];
} company;

static int look_at(struct dl_phdr_info *object, size_t size, void *data) {
  company *found = data;
  if (!found->first_copy)
    found->first_copy = modules_note(object, copy_note.owner, COPY_NOTE, &size);
  if (strncmp(basename(object->dlpi_name), "libmpi", 6) == 0 && found->count < MOST_CANDIDATES)
    found->candidates[found->count++] = object->dlpi_name;
  return 0;
}

/* Whether the library itself is an MPI, rather than needing one. */
static bool is_mpi(const char *path) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  if (!library) return false;
  Dl_info where;
  void *symbol = dlsym(library, "PMPI_Comm_rank");
  bool defines = symbol && dladdr(symbol, &where) && strcmp(where.dli_fname, path) == 0;
  dlclose(library);
  return defines;
}

static const char *family_of(const char *path) {
  void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  return library && dlsym(library, "ompi_mpi_comm_world") ? "Open MPI" : "MPICH";
}

static void check_once(void) {
  KEEP_ERRNO;
  company found = {0};
  dl_iterate_phdr(look_at, &found);
  if (found.first_copy && found.first_copy != &copy_note.contents) recorder_disable();
  const char *ours = NULL, *other = NULL;
  for (int index = 0; index < found.count; index++) {
    const char *path = found.candidates[index];
    if (is_mpi(path)) *(strcmp(basename(path), MPITAP_MPI_SONAME) == 0 ? &ours : &other) = path;
  }
  dlerror();
  if (!ours || !other) return;
  say_once("mpi",
           "this libmpitap was built for %s (%s), but the program uses %s (%s); build mpitap with "
           "the program's mpicc",
           family_of(ours), ours, family_of(other), other);
  /* A launcher ends the job when one rank exits, and that must not cut off the one that speaks. */
  usleep(200000);
  _exit(1);
}

static int is_copy_named(struct dl_phdr_info *object, size_t size, void *file) {
  return strcmp(object->dlpi_name, file) == 0 &&
         modules_note(object, copy_note.owner, COPY_NOTE, &size);
}

bool company_is_copy(const char *file) { return dl_iterate_phdr(is_copy_named, (void *)file); }

void check_company(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, check_once);
}
