/* A run as one compressed file that needs neither the program nor its source. */
#ifndef MPITAP_CLI_READ_PACK_H
#define MPITAP_CLI_READ_PACK_H

#include <stdio.h>

#include "cli/read/run.h"

#define PACK_SUFFIX ".pack"

/* Exists only if HAVE_ZSTD. A write error is left in `out`, for output_close to find. */
bool pack_write(run *source, bool with_source, FILE *out);

/* Nothing in the file is trusted: no name in it is ever opened or created. */
run *pack_open(const char *path);

#endif
