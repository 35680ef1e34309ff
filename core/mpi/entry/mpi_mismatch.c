#include "core/mpi/entry/mpi_mismatch.h"

#include <dlfcn.h>
#include <string.h>
#include <unistd.h>

#include "core/base/loaded_objects.h"
#include "core/base/message.h"

/* Whether the library itself is an MPI, rather than needing one. */
static bool is_mpi(const loaded_object *object) {
  if (strncmp(object_soname(object), "libmpi", strlen("libmpi")) != 0) return false;
  void *library = dlopen(object->info.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
  uintptr_t symbol = library ? (uintptr_t)dlsym(library, "PMPI_Comm_rank") : 0;
  if (library) dlclose(library);
  dlerror();
  return object->start <= symbol && symbol < object->end;
}

static const char *family_of(const loaded_object *mpi) {
  return object_mentions(mpi, "ompi_mpi_comm_world") ? "Open MPI" : "MPICH";
}

void exit_on_mpi_mismatch(void) {
  loaded_object each, ours = {0}, other = {0};
  for (int number = 0; object_numbered(number, &each); number++) {
    if (is_mpi(&each)) *(strcmp(object_soname(&each), MPITAP_MPI_SONAME) ? &other : &ours) = each;
  }
  if (!ours.end || !other.end) return;
  bool same_family = strcmp(family_of(&ours), family_of(&other)) == 0;
  say_once(
      "mpi",
      "this libmpitap was built for %s (%s), but the program uses %s (%s); preload the library "
      "that 'mpitap info --preload' prints instead, or build mpitap with the program's mpicc",
      same_family ? "one MPI library" : family_of(&ours), ours.info.dlpi_name,
      same_family ? "another" : family_of(&other), other.info.dlpi_name);
  /* A launcher ends the job when one rank exits, and that must not cut off the one that speaks. */
  usleep(200000);
  _exit(1);
}
