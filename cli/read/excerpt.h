/* The lines of source around a call site: from the file, or from a packed run. */
#ifndef MPITAP_CLI_READ_EXCERPT_H
#define MPITAP_CLI_READ_EXCERPT_H

#include "cli/read/symbols.h"

typedef struct excerpt {
  char *text; /* lines, each with its newline; NULL if the source is not at hand */
  int first_line;
  bool edited; /* the file is newer than the program, so its lines may have moved */
} excerpt;

/* The caller frees `text`. The run's nodes must have been read. */
excerpt excerpt_around(const run *source, const code_place *place);

/* Names an excerpt in a table. The caller frees. */
char *excerpt_key(const char *file, int line);

#endif
