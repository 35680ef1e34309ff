/* A node file, checked. Its records are copied, so a view stays whole while the job writes on.
 * Traces stay in the file, and are read a block at a time. */
#ifndef MPITAP_CLI_READ_NODE_H
#define MPITAP_CLI_READ_NODE_H

#include "cli/read/blocks.h"
#include "cli/read/process.h"

struct run;

typedef struct node_view {
  size_t index; /* in the run's node_names */
  char host[sizeof((node_header *)0)->host + 1];
  uint64_t file_size;
  VECTOR(process_view) processes; /* those that have a whole RECORD_PROCESS */

  int descriptor; /* -1 after node_release_file */
  struct run *run;
  block_scan scan; /* owns the records */
} node_view;

/* Reads the file behind `descriptor`, and owns that from then on. What is wrong with the file goes
 * into the run's warnings. NULL if none of it can be read. */
node_view *node_read(struct run *source, size_t index, int descriptor);

/* When the first process of a file began, as wall time; 0 if that cannot be read. */
int64_t node_started_ns(int descriptor);

/* Reads `size` bytes of a trace block, from `skip` bytes into it. False, with a warning in the run,
 * if the file no longer has them. */
bool node_read_trace(const node_view *node, const trace_block *piece, size_t skip, size_t size,
                     void *buffer);

/* Closes the file and keeps the view, for those who hold more nodes than they may have files open.
 * node_read_trace then opens the file for each read. */
void node_release_file(node_view *node);

void node_close(node_view *node);

#endif
