/* Finds the blocks of a node file. Private to cli/read. */
#ifndef MPITAP_CLI_READ_BLOCKS_H
#define MPITAP_CLI_READ_BLOCKS_H

#include "cli/read/storage.h"

#define MOST_RECORD_BYTES (UINT64_C(4) << 30) /* in one node file */

typedef struct file_block {
  block_header header; /* `used` is cut down to what the file holds */
  uint64_t offset;     /* of the bytes after the header */
  char *records;       /* a copy of those, for BLOCK_RECORDS */
  bool cut;            /* the file ends within them */
} file_block;

typedef struct block_scan {
  VECTOR(file_block) blocks; /* by process, kind, thread (the process's own first), and sequence */
  uint64_t end;              /* of the last block */
  uint32_t unknown_kind;     /* of a block that was skipped, or 0 */
  bool holes;                /* space between blocks that was never written */
  bool foreign_bytes;        /* space that holds something other than a block */
  bool too_large;            /* stopped at MOST_RECORD_BYTES */
} block_scan;

block_scan blocks_scan(int descriptor, uint64_t file_size);
void blocks_free(block_scan *scan);

#endif
