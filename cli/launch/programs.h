/* What a command line is about to start, as far as its files tell. This only serves advice and the
 * launchers' options: the front finds each process's MPI by itself. */
#ifndef MPITAP_CLI_LAUNCH_PROGRAMS_H
#define MPITAP_CLI_LAUNCH_PROGRAMS_H

#include <stdbool.h>

#include "cli/support/text.h"

typedef struct command_facts {
  char *program;  /* the first that is linked with a shared MPI, or NULL */
  char *mpi;      /* the soname of that MPI's C library, if the command itself names the program */
  bool sanitized; /* the program uses AddressSanitizer's shared library */
  text_list others; /* the executables before the program, which have no shared MPI */
  char *text;       /* the command's words and the text of its scripts */
} command_facts;

command_facts command_examine(char **command);
void command_facts_free(command_facts *facts);

/* The real path of what a launcher would start for `word`, or NULL. The caller frees. */
char *find_executable(const char *word);

/* The first `most` bytes of a regular file, with a NUL after them; or NULL. The caller frees. */
char *read_start(const char *path, size_t most);

/* Whether an executable has MPI's own code inside it. */
bool has_static_mpi(const char *path);

#endif
