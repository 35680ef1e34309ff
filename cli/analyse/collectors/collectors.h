/* A collector sums one kind of record over the processes of a run, which is read only once. Each is
 * a file here that defines NAME_collector, and a line in the list below. */
#ifndef MPITAP_CLI_ANALYSE_COLLECTORS_COLLECTORS_H
#define MPITAP_CLI_ANALYSE_COLLECTORS_COLLECTORS_H

#include "cli/analyse/steps.h"

/* A process on its way into the model. It lasts for one call. */
typedef struct visited_process {
  const process_view *process;
  size_t worker;     /* the reading thread; no two calls with the same one overlap */
  rank_facts *facts; /* all that is kept of the rank; its times are already measured */
} visited_process;

typedef struct collector {
  /* Returns the collector's sums, which should be kept apart for each worker. */
  void *(*start)(size_t workers);
  /* Is called for each selected process, from several threads. */
  void (*add)(void *sums, const visited_process *from);
  /* Puts the result into the model, and frees the sums. The model has its ranks, its components
   * and their loads. */
  void (*finish)(void *sums, const census *everyone, profile *model);
} collector;

/* They finish in this order. */
#define COLLECTORS(X) \
  X(warnings)         \
  X(calls)            \
  X(regions)          \
  X(samples)          \
  X(partners)         \
  X(usage)            \
  X(intervals)        \
  X(time_steps)       \
  X(slow_steps)       \
  X(hang)             \
  /* end of the list */

#define DECLARE_COLLECTOR(name) extern const collector name##_collector;
COLLECTORS(DECLARE_COLLECTOR)

#endif
