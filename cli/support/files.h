/* Paths and directories. The caller frees each text. */
#ifndef MPITAP_CLI_SUPPORT_FILES_H
#define MPITAP_CLI_SUPPORT_FILES_H

#include "cli/support/text.h"

/* What precedes the last '/'. */
char *directory_name(const char *path);

/* The path of a name in a directory; in ".", that is the name alone. */
char *join_path(const char *directory, const char *name);

/* False also if either does not exist. */
bool is_same_file(const char *one, const char *other);

/* Adds the names in a directory that fit a shell's pattern, with their numbers in order. False,
 * with errno, on failure. */
bool list_directory(const char *path, const char *pattern, text_list *names);

#endif
