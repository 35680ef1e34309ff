#include "core/front/recorders.h"

#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/compiler.h"
#include "core/base/copies.h"
#include "core/front/advice.h"
#include "core/front/definitions.h"
#include "core/front/loader.h"

/* The recorder needs no MPI library, so that it brings none along. The second file is empty, and
 * needs the recorder and the C library of the build's MPI. Opening it binds the one to the other,
 * even if the program has opened that library with RTLD_LOCAL. */
#define RECORDER_FILE "libmpitap-recorder.so"
#define BINDER_FILE "libmpitap-binder.so"

/* MPICH, Intel MPI, MVAPICH, and Cray's libmpi_cray, libmpi_gnu_123, libmpi_amd and so on. */
#define MPICH_ABI "libmpi*.so.12"

/* No lock guards these: a constructor may call MPI while it holds the loader's lock. Threads that
 * race open the same files, and store the same values. */
static void *handle;
static const recorder_services *services;
static uintptr_t recorded_mpi, refused_mpi;

const recorder_services *recorder_loaded(void) { return ACQUIRE(services); }

void *recorder_function(const char *name) {
  return recorder_loaded() ? loader_symbol(PEEK(handle), name) : NULL;
}

/* The real directory of a loaded library, wherever the program has moved since. The caller frees.
 */
static char *directory_of(const void *address) {
  Dl_info where;
  void *library;
  char path[PATH_MAX + NAME_MAX + 1];
  if (!dladdr1(address, &where, &library, RTLD_DL_LINKMAP) || !*where.dli_fname ||
      dlinfo(library, RTLD_DI_ORIGIN, path) != 0)
    return NULL;
  snprintf(path + strlen(path), NAME_MAX + 2, "/%s", basename(where.dli_fname));
  char *real = realpath(path, NULL);
  if (real) *strrchr(real, '/') = '\0';
  return real;
}

typedef struct attempt {
  const loaded_object *mpi;
  char fault[1024]; /* why the first file that exists did not load */
} attempt;

static void *open_file(const char *directory, const char *file, attempt *state) {
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/%s", directory, file) >= PATH_MAX || access(path, F_OK) != 0)
    return NULL;
  /* RTLD_NOW refuses a recorder that needs something which this MPI lacks. */
  void *library = loader_open(path, RTLD_NOW | RTLD_LOCAL);
  const char *fault = library ? NULL : dlerror();
  if (fault && !*state->fault) snprintf(state->fault, sizeof state->fault, "%s", fault);
  return library;
}

static bool load_build(const char *directory, attempt *state) {
  bool is_its_own = strcmp(basename(directory), object_soname(state->mpi)) == 0;
  if (is_its_own && !open_file(directory, BINDER_FILE, state)) return false;
  void *library = open_file(directory, RECORDER_FILE, state);
  __typeof__(mpitap_attach_to_front) *attach =
      library ? loader_symbol(library, RECORDER_ATTACH) : NULL;
  if (!attach) return false;
  POKE(handle, library);
  POKE(recorded_mpi, state->mpi->start);
  PUBLISH(services, attach(&definitions_for_recorder));
  return true;
}

/* Open MPI 1.10 has one of MPICH's sonames. */
static bool has_mpich_abi(const loaded_object *mpi) {
  return fnmatch(MPICH_ABI, object_soname(mpi), 0) == 0 &&
         !object_mentions(mpi, "ompi_mpi_comm_world");
}

/* The build that is named after the MPI's library comes first, then those for the same ABI. */
static bool load_from_install(const char *lib, attempt *state) {
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/mpitap/%s", lib, object_soname(state->mpi));
  bool loaded = load_build(path, state);
  if (loaded || !has_mpich_abi(state->mpi)) return loaded;
  glob_t builds = {0};
  snprintf(path, sizeof path, "%s/mpitap/" MPICH_ABI, lib);
  glob(path, 0, NULL, &builds);
  for (size_t index = 0; !loaded && index < builds.gl_pathc; index++)
    loaded = load_build(builds.gl_pathv[index], state);
  globfree(&builds);
  return loaded;
}

/* The front's own install comes first. A copy of mpitap behind the front stands back, so the
 * install that it is from is tried as well. */
static bool load_from_any_install(attempt *state) {
  loaded_object each;
  bool loaded = false;
  for (int number = 1; !loaded && object_numbered(number, &each); number++) {
    char *directory = object_holds_mpitap(&each) ? directory_of((void *)each.start) : NULL;
    const char *soname = object_soname(state->mpi);
    if (directory && strcmp(basename(directory), soname) == 0)
      loaded = load_build(directory, state);
    else if (directory)
      loaded = load_from_install(directory, state);
    free(directory);
  }
  return loaded;
}

/* The recorder needs libgcc_s, and a process can have only one. An environment that brings its own
 * MPI may need its own, newer one for a library that it opens later. */
static void load_runtime_of(const loaded_object *mpi) {
  char *directory = directory_of((void *)mpi->start);
  if (directory && !loader_symbol_of("libgcc_s.so.1", "_Unwind_Resume"))
    open_file(directory, "libgcc_s.so.1", &(attempt){0});
  free(directory);
}

bool recorder_load_for(const loaded_object *mpi) {
  if (recorder_loaded() && PEEK(recorded_mpi) == mpi->start) return true;
  if (PEEK(refused_mpi) == mpi->start) return false;
  if (recorder_loaded()) {
    advise_on_second_mpi(mpi);
  } else {
    attempt state = {mpi, ""};
    load_runtime_of(mpi);
    if (load_from_any_install(&state)) return true;
    char *lib = directory_of(&handle);
    advise_on_missing_recorder(mpi, lib ? lib : "", state.fault);
    free(lib);
  }
  POKE(refused_mpi, mpi->start);
  return false;
}

void recorder_load_default(void) {
  char *lib = directory_of(&handle);
  void *library = lib ? open_file(lib, "libmpitap.so", &(attempt){0}) : NULL;
  loaded_object mpi;
  if (library && object_at(loader_symbol(library, "PMPI_Comm_rank"), &mpi)) recorder_load_for(&mpi);
  free(lib);
}
