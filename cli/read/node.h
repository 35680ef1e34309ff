/* A node file, checked. Its records are copied, so a view stays whole while the job writes on.
 * Traces stay in the file, and are read a block at a time. */
#ifndef MPITAP_CLI_READ_NODE_H
#define MPITAP_CLI_READ_NODE_H

#include "cli/read/blocks.h"
#include "cli/read/process.h"

typedef struct node_view {
  node_file file;
  VECTOR(process_view) processes; /* those that have a whole RECORD_PROCESS */
  block_scan scan;                /* owns the records */
} node_view;

/* Reads a snapshot of one node. What is wrong with its file goes into the run's warnings. NULL if
 * none of it can be read. Safe from any thread. */
node_view *run_read_node(run *source, size_t index);

/* Reads a node file that is open. The view owns `descriptor`. */
node_view *node_read(run *source, size_t index, int descriptor);

/* When the first process of a file began, as wall time; 0 if that cannot be read. */
int64_t node_started_ns(int descriptor);

/* Closes the file and keeps the view, for those who hold more nodes than they may have files open.
 */
void node_release_file(node_view *node);

void node_close(node_view *node);

#endif
