/* A run: finding it, and going through its node files. A large run does not fit in memory, so the
 * reader holds one node at a time for each thread. */
#ifndef MPITAP_CLI_READ_RUN_H
#define MPITAP_CLI_READ_RUN_H

#include <pthread.h>
#include <stdbool.h>

#include "cli/read/excerpt.h"
#include "cli/read/node.h"
#include "cli/read/symbols.h"
#include "cli/support/memory.h"
#include "cli/support/text.h"

/* Whether a process was found on the machine that it ran on. */
typedef enum sighting { CANNOT_SEE, SEEN_ALIVE, SEEN_GONE } sighting;

/* Where the node files of a run come from, if not from its directory. */
typedef struct run_storage {
  void *context;
  /* A descriptor for pread, which the reader closes; or -1 and errno. Called from any thread. */
  int (*open_node)(void *context, size_t index);
  void (*close)(void *context);
  /* What was known where the files were copied. Either may be NULL. */
  sighting (*sighting)(void *context, size_t node, uint32_t process);
  excerpt (*excerpt)(void *context, const code_place *place);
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

/* Opens RUN: a run, a pack, or a directory whose newest run is meant; NULL is the current one. */
run *run_open(const char *argument);

/* A run with no nodes yet, for another kind of storage to fill in. */
run *run_create(const char *path, const char *id);

void run_close(run *source);

/* Adds the paths of the runs in `directory` whose launch id starts with `id_prefix`, oldest first.
 */
bool run_find_all(const char *directory, const char *id_prefix, text_list *paths);

/* Adds to `warnings`. Safe from any thread. */
void run_warn(run *source, const char *format, ...) PRINTF_LIKE(2);

/* Says that the run has something that only a later release
 * knows. The figures that this one gives are still whole. */
void run_warn_skipped(run *source, const char *format, ...) PRINTF_LIKE(2);

/* A descriptor of a node file's bytes, which the caller closes; or -1 and errno. */
int run_open_node_file(const run *source, size_t index);

/* Reads a snapshot of one node. NULL, with a warning in the run, if none of it can be read.
 * Safe from any thread. Free it with node_close. */
node_view *run_read_node(run *source, size_t index);

/* Reads every node, in parallel and with a progress bar, and calls `visit` for each process, whose
 * view lasts for that call. `worker` is below run_worker_count, and no two calls with the same one
 * overlap. Returns the number of processes; if that is 0, it has said why. */
typedef void process_visitor(void *context, size_t worker, const process_view *process);
size_t run_visit(run *source, process_visitor *visit, void *context);
size_t run_worker_count(const run *source);

#endif
