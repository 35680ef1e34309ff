#include "cli/read/node.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/read/liveness.h"
#include "cli/read/records.h"
#include "cli/support/rank_list.h"

/* A live file may change between two looks in ways that seem to be damage. */
enum { READ_TRIES = 3 };
enum { LARGEST_PAGE = 64 << 10 };

/* Gives the size of the file, or 0 if it cannot be read. */
static uint64_t read_header(node_file *file, node_header *header) {
  static const char unwritten[sizeof header->magic];
  struct stat status;
  *header = (node_header){0};
  size_t got = read_at(file->descriptor, header, sizeof *header, 0);
  if (fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    node_report_damage(file, "is not a plain file, and is left out");
  } else if (!memcmp(header->magic, unwritten, sizeof unwritten)) {
    node_report_damage(file, "is empty: its ranks had only begun to record, or could not write");
  } else if (memcmp(header->magic, NODE_MAGIC, sizeof header->magic) != 0) {
    node_report_damage(file, "was not written by mpitap, or its start is damaged; it is left out");
  } else if (got < sizeof *header) {
    node_report_damage(file, "is cut short before its first record, and is left out");
  } else if (header->version < 1 || header->version > FORMAT_VERSION) {
    node_report_damage(file,
                       "has format version %u, but mpitap " MPITAP_VERSION
                       " reads versions 1 to %d; use a newer mpitap",
                       header->version, FORMAT_VERSION);
  } else {
    file->version = header->version;
    memcpy(file->host, header->host, sizeof header->host);
    return (uint64_t)status.st_size;
  }
  return 0;
}

static void forget_processes(node_view *node) {
  VECTOR_EACH (process, node->processes) records_free(process);
  free(node->processes.items);
  memset(&node->processes, 0, sizeof node->processes);
  blocks_free(&node->scan);
  node->scan = (block_scan){0};
}

/* False if another look may give a better view. */
static bool read_processes(node_view *node, uint64_t file_size) {
  node->scan = blocks_scan(node->file.descriptor, file_size);
  const file_block *blocks = node->scan.blocks.items;
  size_t count = node->scan.blocks.count;
  bool settled = true;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && blocks[end].header.process == blocks[first].header.process) end++;
    process_view process = {.node = &node->file};
    if (!records_index(&process, blocks + first, end - first)) continue;
    settled &= liveness_assess(&process);
    settled &= !process.damaged && !(node->scan.foreign_bytes && process.state == RANK_RUNNING);
    *VECTOR_ADD(node->processes) = process;
  }
  return settled;
}

/* Blocks may be claimed and not written, but only by a process that has not ended in good order. */
static bool should_be_whole(const node_view *node) {
  VECTOR_EACH (process, node->processes) {
    if (process->state != RANK_FINISHED || !process->record.exited_at || process->record.losses)
      return false;
  }
  return true;
}

static void report_faults(const node_view *node, const node_header *header) {
  const node_file *file = &node->file;
  const block_scan *scan = &node->scan;
  rank_list damaged = {0};
  bool running = false;
  VECTOR_EACH (process, node->processes) {
    running |= process->state == RANK_RUNNING;
    if (process->damaged && process->state != RANK_RUNNING)
      rank_list_add(&damaged, process->rank, process->rank);
  }
  if (damaged.count) {
    char *ranks = rank_list_phrase(&damaged, 8);
    node_report_damage(file, "is damaged or cut short; the figures of %s are too low", ranks);
    free(ranks);
  } else if (scan->too_large) {
    node_report_damage(file,
                       "has more than 4 GiB of records, the reader's limit; the rest is left out");
  } else if (scan->foreign_bytes && !running) {
    node_report_damage(file, "is damaged; the figures of its ranks may be too low");
  } else if (should_be_whole(node) && (scan->holes || scan->end < header->claimed)) {
    node_report_damage(file, "is cut short or has gaps; the figures of its ranks may be too low");
  }
  if (header->processes > node->processes.count && !running)
    node_report_damage(file, "has no record of %zu of its %u processes",
                       header->processes - node->processes.count, header->processes);
  if (scan->unknown_kind) RUN_WARN_SKIPPED(file->run, "blocks of kind %u", scan->unknown_kind);
  rank_list_free(&damaged);
}

node_view *node_read(run *source, size_t index, int descriptor) {
  node_view *node = allocate(1, sizeof *node);
  node->file = (node_file){.run = source, .index = index, .descriptor = descriptor};
  node_header header;
  for (int attempt = 1;; attempt++) {
    uint64_t file_size = read_header(&node->file, &header);
    if (!file_size) {
      node_close(node);
      return NULL;
    }
    if (read_processes(node, file_size) || attempt == READ_TRIES) break;
    forget_processes(node);
  }
  report_faults(node, &header);
  return node;
}

node_view *run_read_node(run *source, size_t index) {
  int descriptor = run_open_node_file(source, index);
  if (descriptor >= 0) return node_read(source, index, descriptor);
  run_warn(source, "cannot read %s (%s); its ranks are left out", source->node_names.items[index],
           strerror(errno));
  __atomic_store_n(&source->damaged, true, __ATOMIC_RELAXED);
  return NULL;
}

int64_t node_started_ns(int descriptor) {
  struct {
    block_header block;
    process_record process;
  } first;
  for (uint64_t page = BLOCK_ALIGNMENT; page <= LARGEST_PAGE; page *= 4) {
    if (read_at(descriptor, &first, sizeof first, page) == sizeof first &&
        first.block.magic == BLOCK_MAGIC && first.process.header.type == RECORD_PROCESS)
      return first.process.first_anchor.wall_ns;
  }
  return 0;
}

void node_release_file(node_view *node) {
  if (node->file.descriptor >= 0) close(node->file.descriptor);
  node->file.descriptor = -1;
}

void node_close(node_view *node) {
  if (!node) return;
  node_release_file(node);
  forget_processes(node);
  free(node);
}
