#include "cli/read/blocks.h"

#include <errno.h>
#include <unistd.h>

static bool is_block(const block_header *header) {
  return header->magic == BLOCK_MAGIC && header->size > 0 && header->size % BLOCK_ALIGNMENT == 0 &&
         header->used <= header->size - sizeof *header;
}

/* The next place after `offset` where a block may start. It leaps over a sparse stretch. */
static uint64_t next_candidate(int descriptor, uint64_t offset, uint64_t file_size) {
  offset += BLOCK_ALIGNMENT;
  off_t data = lseek(descriptor, (off_t)offset, SEEK_DATA);
  if (data < 0) return errno == ENXIO ? file_size : offset;
  return (uint64_t)data / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT;
}

static void add_block(block_scan *scan, int descriptor, const block_header *header, uint64_t offset,
                      uint64_t file_size) {
  file_block *found = VECTOR_ADD(scan->blocks);
  *found = (file_block){.header = *header, .offset = offset + sizeof *header};
  uint64_t available = file_size > found->offset ? file_size - found->offset : 0;
  if (available < header->used) found->header.used = (uint32_t)available;
  if (header->kind == BLOCK_RECORDS) {
    found->records = reallocate(NULL, found->header.used, 1);
    found->header.used =
        (uint32_t)read_at(descriptor, found->records, found->header.used, found->offset);
  }
  found->cut = found->header.used < header->used;
}

static int by_owner(const void *a, const void *b) {
  const block_header *first = a, *second = b;
  if (first->process != second->process) return COMPARE(first->process, second->process);
  if (first->kind != second->kind) return COMPARE(first->kind, second->kind);
  /* NO_ID wraps round to 0. */
  if (first->thread != second->thread) return COMPARE(first->thread + 1, second->thread + 1);
  return COMPARE(first->sequence, second->sequence);
}

block_scan blocks_scan(int descriptor, uint64_t file_size) {
  block_scan scan = {.end = BLOCK_ALIGNMENT};
  uint64_t record_bytes = 0;
  for (uint64_t offset = BLOCK_ALIGNMENT; offset < file_size;) {
    block_header header;
    if (read_at(descriptor, &header, sizeof header, offset) < sizeof header) break;
    if (!is_block(&header)) {
      scan.foreign_bytes |= header.magic != 0;
      offset = next_candidate(descriptor, offset, file_size);
      continue;
    }
    if (header.kind == BLOCK_RECORDS) record_bytes += header.used;
    scan.too_large = record_bytes > MOST_RECORD_BYTES;
    if (scan.too_large) break;
    /* The first block starts at the writer's page size. */
    scan.holes |= offset > scan.end && scan.blocks.count > 0;
    if (header.kind == BLOCK_RECORDS || header.kind == BLOCK_TRACE)
      add_block(&scan, descriptor, &header, offset, file_size);
    else
      scan.unknown_kind = header.kind;
    scan.end = offset += header.size;
  }
  VECTOR_SORT(scan.blocks, by_owner);
  return scan;
}

void blocks_free(block_scan *scan) {
  VECTOR_EACH (each, scan->blocks) free(each->records);
  free(scan->blocks.items);
}
