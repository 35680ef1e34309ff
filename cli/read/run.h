/* A run: finding it, and going through its node files. A large run does not fit in memory, so the
 * reader holds one node at a time for each thread. */
#ifndef MPITAP_CLI_READ_RUN_H
#define MPITAP_CLI_READ_RUN_H

#include "cli/read/excerpt.h"
#include "cli/read/node.h"

/* Opens RUN: a run, a pack, or a directory whose newest run is meant; NULL is the current one. */
run *run_open(const char *argument);

/* A run with no nodes yet, for another kind of storage to fill in. */
run *run_create(const char *path, const char *id);

void run_close(run *source);

/* Adds the paths of the runs in `directory` whose launch id starts with `id_prefix`, oldest first.
 */
bool run_find_all(const char *directory, const char *id_prefix, text_list *paths);

/* Reads every node, in parallel and with a progress bar, and calls `visit` for each process, whose
 * view lasts for that call. `worker` is below run_worker_count, and no two calls with the same one
 * overlap. Returns the number of processes; if that is 0, it has said why. */
typedef void process_visitor(void *context, size_t worker, const process_view *process);
size_t run_visit(run *source, process_visitor *visit, void *context);
size_t run_worker_count(const run *source);

/* `mpitap run` leaves the command that it started in each of its runs, for advice that repeats it.
 * The second function gives NULL if there is none. The caller frees. */
void run_note_launch_command(const char *path, const char *command);
char *run_launch_command(const run *source);

#endif
