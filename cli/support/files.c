#include "cli/support/files.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

char *directory_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return format_text("%.*s", slash ? (int)(slash - path) : 0, path);
}

char *join_path(const char *directory, const char *name) {
  if (!strcmp(directory, ".")) return copy_text(name);
  return format_text("%s%s%s", directory, strcmp(directory, "/") ? "/" : "", name);
}

bool is_same_file(const char *one, const char *other) {
  struct stat first, second;
  return stat(one, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

bool list_directory(const char *path, const char *pattern, text_list *names) {
  struct dirent **entries;
  int count = scandir(path, &entries, NULL, versionsort);
  for (int i = 0; i < count; i++) {
    if (text_matches(entries[i]->d_name, pattern))
      *VECTOR_ADD(*names) = copy_text(entries[i]->d_name);
    free(entries[i]);
  }
  if (count >= 0) free((void *)entries);
  return count >= 0;
}
