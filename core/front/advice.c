#include "core/front/advice.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/explained.h"
#include "core/base/message.h"
#include "core/front/loader.h"

/* MPI_MAX_LIBRARY_VERSION_STRING is at most this in any MPI. */
enum { VERSION_SIZE = 8192 };

/* The first words of what an MPI says of itself, which it may be asked before it has started. The
 * caller frees. */
static char *name_of(const loaded_object *mpi) {
  int (*get_version)(char *, int *) =
      loader_symbol_of(mpi->info.dlpi_name, "PMPI_Get_library_version");
  char *name = calloc(VERSION_SIZE + 1, 1);
  if (!name) return NULL;
  int length;
  if (!get_version || get_version(name, &length) != 0) snprintf(name, VERSION_SIZE, "this MPI");
  name[strcspn(name, ",\n")] = '\0';
  for (char *tab; (tab = strchr(name, '\t'));) *tab = ' ';
  return name;
}

/* Debian's MPIs share their directories, and any other has its bin beside its lib. */
static void find_compiler(const loaded_object *mpi, char path[PATH_MAX]) {
  const char *library = mpi->info.dlpi_name, *lib = strstr(library, "/lib/");
  bool is_the_systems = lib == library || strncmp(library, "/usr/lib/", strlen("/usr/lib/")) == 0;
  for (const char *later; lib && (later = strstr(lib + 1, "/lib/"));) lib = later;
  bool is_abi = strstr(object_soname(mpi), "_abi.") != NULL;
  if (is_the_systems)
    snprintf(path, PATH_MAX, "/usr/bin/mpicc.%s",
             object_mentions(mpi, "ompi_mpi_comm_world") ? "openmpi" : "mpich");
  else
    snprintf(path, PATH_MAX, "%.*s/bin/mpicc%s", lib ? (int)(lib - library) : 0, library,
             is_abi ? "_abi" : "");
  if (!lib || access(path, X_OK) != 0) snprintf(path, PATH_MAX, "ITS_MPICC");
}

void advise_on_missing_recorder(const loaded_object *mpi, const char *lib, const char *fault) {
  char compiler[PATH_MAX], *name = name_of(mpi);
  find_compiler(mpi, compiler);
  const char *last = strrchr(lib, '/');
  say_once(object_soname(mpi),
           "this program runs unrecorded, because there is no recorder that fits %s (%s)%s%s; to "
           "add one, run this in mpitap's source: cmake -B build-new -DMPI_C_COMPILER=%s "
           "-DCMAKE_INSTALL_PREFIX=%.*s && cmake --build build-new && cmake --install build-new",
           name ? name : "this MPI", mpi->info.dlpi_name, *fault ? ": " : "", fault, compiler,
           last ? (int)(last - lib) : 0, lib);
  free(name);
  explained_leave_mark();
}

void advise_on_second_mpi(const loaded_object *mpi) {
  say_once("second MPI",
           "calls to %s are not recorded, because this process used another MPI first",
           mpi->info.dlpi_name);
  explained_leave_mark();
}
