/* What a command line is about to start, as far as its files tell. */
#ifndef MPITAP_CLI_LAUNCH_PROGRAMS_H
#define MPITAP_CLI_LAUNCH_PROGRAMS_H

#include <stdbool.h>

#include "cli/read/run.h"

typedef enum mpi_family { FAMILY_UNKNOWN, FAMILY_MPICH, FAMILY_OPEN_MPI } mpi_family;

typedef struct command_facts {
  char *program;       /* the first that is linked with a shared MPI, or NULL */
  char *mpi;           /* the soname of that MPI's C library */
  bool in_script;      /* a script or a quoted command names the program, and so may not start it */
  bool sanitized;      /* the program uses AddressSanitizer's shared library */
  mpi_family launcher; /* of an mpiexec before the program */
  text_list others;    /* the executables before the program, which have no shared MPI */
  char *text;          /* the command's words and the text of its scripts */
} command_facts;

command_facts command_examine(char **command);
void command_facts_free(command_facts *facts);

/* The soname of the MPI C library that a program or library loads, or NULL. The caller frees. */
char *linked_mpi(const char *path);

mpi_family soname_family(const char *soname);

/* The first `most` bytes of a regular file, with a NUL after them; or NULL. The caller frees. */
char *read_start(const char *path, size_t most);

/* Whether an executable has MPI's own code inside it. */
bool has_static_mpi(const char *path);

#endif
