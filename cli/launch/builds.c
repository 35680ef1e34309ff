#include "cli/launch/builds.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "cli/support/message.h"
#include "cli/support/text.h"

typedef struct build {
  char *mpi; /* "" if it cannot be told */
  char *path;
} build;
typedef VECTOR(build) build_list;

char *library_directory(void) {
  char *command = realpath("/proc/self/exe", NULL);
  if (!command) return copy_text("lib");
  for (int level = 0; level < 2 && strchr(command, '/'); level++) *strrchr(command, '/') = '\0';
  char *directory = format_text("%s/lib", command);
  free(command);
  return directory;
}

static const build *build_for(const build_list *builds, const char *mpi) {
  VECTOR_EACH (entry, *builds) {
    if (!strcmp(entry->mpi, mpi)) return entry;
  }
  return NULL;
}

static void add_side_builds(build_list *builds, const char *directory) {
  char *parent = format_text("%s/mpitap", directory);
  struct dirent **entries = NULL;
  int count = scandir(parent, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    char *path = format_text("%s/%s/" LIBRARY_NAME, parent, name);
    if (name[0] != '.' && access(path, R_OK) == 0)
      *VECTOR_ADD(*builds) = (build){copy_text(name), copy_text(path)};
    free(path);
    free(entries[i]);
  }
  free(entries);
  free(parent);
}

static bool same_file(const char *path, const char *other) {
  char *first = realpath(path, NULL), *second = realpath(other, NULL);
  bool same = first && second && !strcmp(first, second);
  free(first);
  free(second);
  return same;
}

/* The default is a link to one of the others, or in a build tree the only one. */
static const build *add_default_build(build_list *builds, const char *directory) {
  char *path = format_text("%s/" LIBRARY_NAME, directory);
  const build *found = NULL;
  VECTOR_EACH (entry, *builds) {
    if (same_file(entry->path, path)) found = entry;
  }
  if (!found && access(path, R_OK) == 0) {
    char *mpi = linked_mpi(path);
    *VECTOR_ADD(*builds) = (build){mpi ? mpi : copy_text(""), copy_text(path)};
    found = &builds->items[builds->count - 1];
  }
  free(path);
  return found;
}

static const build *guess_build(const build_list *builds, const build *fallback,
                                const command_facts *facts) {
  const build *named = facts->mpi ? build_for(builds, facts->mpi) : NULL;
  if (named) return named;
  if (facts->launcher == FAMILY_UNKNOWN) return fallback;
  if (soname_family(fallback->mpi) == facts->launcher) return fallback;
  VECTOR_EACH (entry, *builds) {
    if (soname_family(entry->mpi) == facts->launcher) return entry;
  }
  return fallback;
}

static void say_missing(const build_list *builds, const char *directory, const char *mpi,
                        const char *program) {
  text_builder present;
  text_begin(&present);
  VECTOR_EACH (entry, *builds)
    fprintf(present.stream, "%s%s", entry == builds->items ? "" : ", ", entry->mpi);
  char *names = text_end(&present);
  static const char *const families[] = {"", " (MPICH)", " (Open MPI)"};
  message(
      "there is no build for %s%s%s%s%s, only for %s; build mpitap with that MPI's compilers "
      "and install it in the same place, which adds %s/mpitap/%s/" LIBRARY_NAME,
      mpi, families[soname_family(mpi)], program ? ", which " : "", program ? program : "",
      program ? " uses" : "", names, directory, mpi);
  free(names);
}

char *build_choose(const command_facts *facts, const char *wanted) {
  char *directory = library_directory();
  build_list builds = {0};
  add_side_builds(&builds, directory);
  const build *fallback = add_default_build(&builds, directory), *chosen = NULL;
  if (!fallback && builds.count > 0) fallback = builds.items;
  if (!fallback) {
    message("cannot find %s/" LIBRARY_NAME "; keep bin/ and lib/ of the install together",
            directory);
  } else if (wanted || (facts->mpi && !facts->in_script && *fallback->mpi)) {
    const char *mpi = wanted ? wanted : facts->mpi;
    chosen = build_for(&builds, mpi);
    if (!chosen) say_missing(&builds, directory, mpi, wanted ? NULL : facts->program);
  } else {
    chosen = guess_build(&builds, fallback, facts);
  }
  char *path = chosen ? copy_text(chosen->path) : NULL;
  VECTOR_EACH (entry, builds) {
    free(entry->mpi);
    free(entry->path);
  }
  free(builds.items);
  free(directory);
  return path;
}

char *relink_flags(const char *library) {
  char *directory = format_text("%.*s", (int)(base_name(library) - library - 1), library);
  char *quoted = text_for_shell(directory);
  char *flags = format_text("-L%s -Wl,-rpath,%s -Wl,--no-as-needed -lmpitap", quoted, quoted);
  free(quoted);
  free(directory);
  return flags;
}
