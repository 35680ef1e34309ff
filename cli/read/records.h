/* Checks the records of a process, and indexes them in its view. Private to cli/read. */
#ifndef MPITAP_CLI_READ_RECORDS_H
#define MPITAP_CLI_READ_RECORDS_H

#include "cli/read/blocks.h"
#include "cli/read/process.h"

/* `blocks` are all those of one process, in the order of a block_scan, and `process` has only
 * its `node`. False if there is no RECORD_PROCESS; the view then holds nothing to free. */
bool records_index(process_view *process, const file_block *blocks, size_t count);

void records_free(process_view *process);

#endif
