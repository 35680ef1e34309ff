/* The file that the ranks of one node share: finding it in the run directory, and claiming pieces
 * of it. Functions that return an int give 0 or an errno value. */
#ifndef MPITAP_CORE_STORE_NODE_FILE_H
#define MPITAP_CORE_STORE_NODE_FILE_H

#include <limits.h>
#include <stddef.h>
#include <sys/types.h>

#include "core/base/format.h"
#include "core/base/launch_id.h"

typedef struct node_file {
  char directory[PATH_MAX]; /* the run; absolute */
  char path[PATH_MAX + 256];
  node_header *header; /* null if the file system refuses shared mappings */
  int descriptor;
  dev_t device;
  ino_t inode;
  uint32_t process; /* this process's number in the file */
  bool is_open, on_network;
} node_file;

/* Makes or joins this launch's run under `output`. It never joins an earlier launch's. */
int node_file_open(node_file *file, const char *output, const launch *found);

/* Claims `size` bytes, a multiple of the page size, and reserves their disk space. */
int node_file_claim(node_file *file, size_t size, off_t *offset);

int node_file_write(node_file *file, const void *bytes, size_t size, off_t offset);

/* Opens the file again if the program has closed its descriptor. ENOENT if it was deleted. */
int node_file_check(node_file *file);

/* Turns away later processes: for use once all ranks of the launch are known to have joined. */
void node_file_seal(node_file *file, const launch *found);

#endif
