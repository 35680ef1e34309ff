#include "cli/read/node.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/read/liveness.h"
#include "cli/read/records.h"
#include "cli/read/run.h"
#include "cli/support/rank_list.h"
#include "cli/support/text.h"

/* A live file may change between two looks in ways that seem to be damage. */
enum { READ_TRIES = 3 };
enum { LARGEST_PAGE = 64 << 10 };

/* `what` completes a sentence about the file. */
static void report_damage(const node_view *node, const char *what) {
  const text_list *names = &node->run->node_names;
  run_warn(node->run, "%s %s",
           node->index < names->count ? names->items[node->index] : "a node file", what);
  __atomic_store_n(&node->run->damaged, true, __ATOMIC_RELAXED);
}

static void report_damage_with(const node_view *node, char *what) {
  report_damage(node, what);
  free(what);
}

static bool read_header(node_view *node, node_header *header) {
  static const char unwritten[sizeof header->magic];
  struct stat status;
  *header = (node_header){0};
  size_t got = read_at(node->descriptor, header, sizeof *header, 0);
  bool ours = !memcmp(header->magic, NODE_MAGIC, sizeof header->magic);
  if (fstat(node->descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
    report_damage(node, "is not a plain file, and is left out");
  } else if (!memcmp(header->magic, unwritten, sizeof unwritten)) {
    report_damage(node, "is empty: its ranks had only begun to record, or could not write");
  } else if (!ours) {
    report_damage(node, "was not written by mpitap, or its start is damaged; it is left out");
  } else if (got < sizeof *header) {
    report_damage(node, "is cut short before its first record, and is left out");
  } else if (header->version < 1 || header->version > FORMAT_VERSION) {
    report_damage_with(node, format_text("has format version %u, but mpitap " MPITAP_VERSION
                                         " reads versions 1 to %d; use a newer mpitap",
                                         header->version, FORMAT_VERSION));
  } else {
    node->file_size = (uint64_t)status.st_size;
    memcpy(node->host, header->host, sizeof header->host);
    return true;
  }
  return false;
}

static void forget_processes(node_view *node) {
  VECTOR_EACH (process, node->processes) records_free(process);
  free(node->processes.items);
  memset(&node->processes, 0, sizeof node->processes);
  blocks_free(&node->scan);
  node->scan = (block_scan){0};
}

/* False if another look may give a better view. */
static bool read_processes(node_view *node) {
  node->scan = blocks_scan(node->descriptor, node->file_size);
  const file_block *blocks = node->scan.blocks.items;
  size_t count = node->scan.blocks.count;
  bool settled = true;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && blocks[end].header.process == blocks[first].header.process) end++;
    process_view process = {.node = node};
    if (!records_index(&process, blocks + first, end - first)) continue;
    settled &= life_assess(&process);
    settled &= !process.damaged && !(node->scan.rubbish && process.state == RANK_RUNNING);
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

static void report_faults(node_view *node, const node_header *header) {
  if (node->scan.unknown_kind)
    run_warn_skipped(node->run, "blocks of kind %u", node->scan.unknown_kind);
  rank_list damaged = {0};
  bool running = false;
  VECTOR_EACH (process, node->processes) {
    running |= process->state == RANK_RUNNING;
    if (process->damaged && process->state != RANK_RUNNING)
      rank_list_add(&damaged, process->rank, process->rank);
  }
  if (damaged.count) {
    char *ranks = rank_list_phrase(&damaged, 8);
    report_damage_with(
        node, format_text("is damaged or cut short; the figures of %s are too low", ranks));
    free(ranks);
  } else if (node->scan.too_large) {
    report_damage(node, "has more than 4 GiB of records, the reader's limit; the rest is left out");
  } else if (node->scan.rubbish && !running) {
    report_damage(node, "is damaged; the figures of its ranks may be too low");
  } else if (should_be_whole(node) && (node->scan.holes || node->scan.end < header->claimed)) {
    report_damage(node, "is cut short or has gaps; the figures of its ranks may be too low");
  }
  if (header->processes > node->processes.count && !running) {
    size_t lost = header->processes - node->processes.count;
    report_damage_with(
        node, format_text("has no record of %zu of its %u processes", lost, header->processes));
  }
  rank_list_free(&damaged);
}

node_view *node_read(struct run *source, size_t index, int descriptor) {
  node_view *node = allocate(1, sizeof *node);
  *node = (node_view){.index = index, .descriptor = descriptor, .run = source};
  node_header header;
  for (int attempt = 1;; attempt++) {
    if (!read_header(node, &header)) {
      node_close(node);
      return NULL;
    }
    if (read_processes(node) || attempt == READ_TRIES) break;
    forget_processes(node);
  }
  report_faults(node, &header);
  return node;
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

bool node_read_trace(const node_view *node, const trace_block *piece, size_t skip, size_t size,
                     void *buffer) {
  int descriptor = node->descriptor;
  if (descriptor < 0) descriptor = run_open_node_file(node->run, node->index);
  if (descriptor < 0) {
    report_damage_with(
        node,
        format_text("cannot be opened again (%s); part of the trace is missing", strerror(errno)));
    return false;
  }
  bool whole = read_at(descriptor, buffer, size, piece->offset + skip) == size;
  if (descriptor != node->descriptor) close(descriptor);
  if (!whole) report_damage(node, "shrank while it was read; part of the trace is missing");
  return whole;
}

void node_release_file(node_view *node) {
  if (node->descriptor >= 0) close(node->descriptor);
  node->descriptor = -1;
}

void node_close(node_view *node) {
  if (!node) return;
  node_release_file(node);
  forget_processes(node);
  free(node);
}
