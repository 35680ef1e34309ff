/* Writes a run as cli/read/pack.h lays it out. */
#ifndef MPITAP_CLI_FORMATS_PACK_H
#define MPITAP_CLI_FORMATS_PACK_H

#include "cli/read/pack.h"
#include "cli/read/run.h"

/* Exists only if HAVE_ZSTD. A write error is left in `out`, for output_close to find. */
bool pack_write(run *source, bool with_source, FILE *out);

#endif
