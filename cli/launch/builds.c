#include "cli/launch/builds.h"

#include <string.h>
#include <unistd.h>

#include "cli/support/files.h"
#include "cli/support/message.h"
#include "core/base/adopted_functions.h"
#include "core/base/loaded_objects.h"

#define BUILD_FILE "libmpitap.so"

/* The lib/ of this install, wherever that has been moved to. */
static char *library_directory(void) {
  char *bin = directory_name(program_path()), *prefix = directory_name(bin);
  char *lib = format_text("%s/lib", prefix);
  FREE_ALL(bin, prefix);
  return lib;
}

text_list builds_installed(void) {
  char *lib = library_directory(), *parent = format_text("%s/mpitap", lib);
  char *usual = format_text("%s/" BUILD_FILE, lib);
  text_list builds = {0}, names = {0};
  list_directory(parent, "[!.]*", &names);
  VECTOR_EACH (name, names) {
    char *path = format_text("%s/%s/" BUILD_FILE, parent, *name);
    if (access(path, R_OK) == 0) {
      char **added = VECTOR_ADD(builds), **place = is_same_file(path, usual) ? builds.items : added;
      memmove(place + 1, place, (size_t)(added - place) * sizeof *place);
      *place = copy_text(path);
    }
    free(path);
  }
  text_list_free(&names);
  FREE_ALL(usual, parent, lib);
  return builds;
}

char *build_mpi(const char *path) {
  char *directory = directory_name(path), *mpi = copy_text(base_name(directory));
  free(directory);
  return mpi;
}

char *front_installed(void) {
  char *lib = library_directory(), *path = format_text("%s/libmpitap-front.so", lib);
  free(lib);
  if (access(path, R_OK) == 0) return path;
  free(path);
  return NULL;
}

static char *build_for(const text_list *builds, const char *wanted) {
  text_builder present;
  text_begin(&present);
  char *found = NULL;
  VECTOR_EACH (path, *builds) {
    char *mpi = build_mpi(*path);
    if (!strcmp(mpi, wanted)) found = copy_text(*path);
    fprintf(present.stream, "%s%s", path == builds->items ? "" : ", ", mpi);
    free(mpi);
  }
  char *names = text_end(&present);
  if (!found)
    message(
        "there is no build for %s, only for %s; build mpitap with that MPI's compilers, and "
        "install it in the same place",
        wanted, names);
  free(names);
  return found;
}

char *library_choose(const char *wanted) {
  text_list builds = builds_installed();
  char *chosen = NULL;
  if (builds.count == 0) {
    char *lib = library_directory();
    message("cannot find %s/" BUILD_FILE "; keep bin/ and lib/ of the install together", lib);
    free(lib);
  } else if (wanted) {
    chosen = build_for(&builds, wanted);
  } else if (!(chosen = front_installed())) {
    chosen = copy_text(builds.items[0]);
  }
  text_list_free(&builds);
  return chosen;
}

/* With -u the linker takes the function from an archive that comes before its wrapper. */
#define WRAP_FLAG(symbol, ...) ",--wrap=" #symbol ",-u," #symbol

char *adoption_flags(void) {
  text_list builds = builds_installed();
  char *directory = directory_name(builds.items[0]); /* all have the same archive */
  char *archive = format_text("%s/libmpitap-adopt.a", directory), *quoted = text_for_shell(archive);
  char *flags = format_text("-Wl" ADOPTED_FUNCTIONS(WRAP_FLAG) " %s", quoted);
  FREE_ALL(quoted, archive, directory);
  text_list_free(&builds);
  return flags;
}

char *relink_flags(const char *library) {
  char *directory = directory_name(library), *quoted = text_for_shell(directory);
  const char *name = base_name(library) + strlen("lib");
  char *flags = format_text("-L%s -Wl,-rpath,%s -Wl,--no-as-needed -l%.*s", quoted, quoted,
                            (int)strcspn(name, "."), name);
  FREE_ALL(quoted, directory);
  return flags;
}
