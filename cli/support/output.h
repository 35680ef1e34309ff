/* Where a command's result goes: a file, or standard output if `path` is NULL or "-". */
#ifndef MPITAP_CLI_SUPPORT_OUTPUT_H
#define MPITAP_CLI_SUPPORT_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

/* Empties the file, so call it only once there is something to write. */
FILE *output_open(const char *path);

/* False if any write failed. Standard output is flushed, and stays open. */
bool output_close(FILE *out, const char *path);

/* Whether `out` is a terminal that wants colour. */
bool output_has_colour(FILE *out);

#endif
