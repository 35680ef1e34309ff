/* A run's files, wherever they are kept, and the warnings that reading them gives. */
#ifndef MPITAP_CLI_READ_STORAGE_H
#define MPITAP_CLI_READ_STORAGE_H

#include <pthread.h>
#include <stdbool.h>

#include "cli/support/hash_table.h"
#include "cli/support/text.h"
#include "core/base/format.h"

/* Whether a process was found on the machine that it ran on. */
typedef enum sighting { CANNOT_SEE, SEEN_ALIVE, SEEN_GONE } sighting;

/* Where the node files of a run come from, if not from its directory. */
typedef struct run_storage {
  void *context;
  /* A descriptor for pread, which the reader closes; or -1 and errno. Called from any thread. */
  int (*open_node)(void *context, size_t index);
  void (*close)(void *context);
  /* What was known where the files were copied. Either may be NULL. */
  hash_table *sightings; /* a node's index and a process's number, as uint64_t[2] -> sighting */
  hash_table *excerpts;  /* excerpt_key -> excerpt */
} run_storage;

typedef struct run {
  char *path;           /* as the user would type it */
  char *id;             /* the launch id */
  text_list node_names; /* sorted */
  struct symbols *symbols;
  run_storage storage; /* all zero for a directory. Its processes are never taken to be alive */
  int64_t frozen_ns;   /* if set, the wall time at which the files were copied, for their age */
  bool launcher_ended; /* so a process on another node has ended, however new its heartbeat */
  text_list warnings;  /* what could not be read so far; each sentence once */
  bool damaged;        /* some of that was records */
  pthread_mutex_t lock;
} run;

/* Adds to `warnings`. Safe from any thread. */
void run_warn(run *source, const char *format, ...) PRINTF_LIKE(2);

/* Says that the run has something that only a later release
 * knows. The figures that this one gives are still whole. */
#define RUN_WARN_SKIPPED(source, what, ...)                     \
  run_warn(source,                                              \
           "the run has " what ", which mpitap " MPITAP_VERSION \
           " does not know and skips; use a newer mpitap",      \
           __VA_ARGS__)

/* A descriptor of a node file's bytes, which the caller closes; or -1 and errno. */
int run_open_node_file(const run *source, size_t index);

typedef struct node_file {
  run *run;
  size_t index;     /* in the run's node_names */
  int descriptor;   /* or -1: the file is then opened for each read */
  uint32_t version; /* of its format */
  char host[sizeof((node_header *)0)->host + 1];
} node_file;

/* Warns, and marks the run as damaged. The text completes a sentence about the file. */
void node_report_damage(const node_file *node, const char *format, ...) PRINTF_LIKE(2);

/* pread until `size` bytes, the end of the file or an error. Gives how many it got. */
size_t read_at(int descriptor, void *buffer, size_t size, uint64_t offset);

/* Reads a piece of a trace. False, with a warning in the run, if the file no longer has it. */
bool node_read_trace(const node_file *node, void *buffer, size_t size, uint64_t offset);

#endif
