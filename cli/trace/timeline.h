/* The traced processes of a run, ready to be read: their sites, regions and communicators have
 * numbers that hold for the whole run, and their clocks are aligned. It holds no events. */
#ifndef MPITAP_CLI_TRACE_TIMELINE_H
#define MPITAP_CLI_TRACE_TIMELINE_H

#include "cli/read/components.h"
#include "cli/trace/clock.h"

/* The calls of one function from one line, on any rank. */
typedef struct trace_site {
  uint32_t id;
  function_kind kind;
  collective_operation operation;
  const char *function;
  size_t place_count;         /* at least 1 */
  const code_place *places[]; /* innermost first */
} trace_site;

typedef struct trace_region {
  uint32_t depth;     /* at least 1 */
  const char *name;   /* one pointer for each text */
  uint32_t parent;    /* or NO_ID */
  const char **names; /* its path, once timeline_region_path has been asked for it */
} trace_region;

typedef struct trace_communicator {
  uint32_t id;
  bool known; /* its creation was seen. If not, each member has one of its own */
  communicator_kind kind;
  const char *name;              /* or NULL */
  const group_record *groups[2]; /* the second only for an intercommunicator; NULL if damaged */
  int size;                      /* of both */
  VECTOR(const struct trace_membership *) members; /* the traced ones */
} trace_communicator;

/* A process's place in a communicator. */
typedef struct trace_membership {
  uint32_t id; /* within the run */
  int side;    /* which of the communicator's groups is its own */
  const trace_communicator *communicator;
  const struct trace_process *process;
} trace_membership;

typedef struct trace_thread {
  uint32_t id; /* index in the timeline's `threads` */
  const struct trace_process *process;
  const thread_view *view;
  bool is_main;
  const trace_site **sites; /* by the thread's own id */
  uint32_t *regions;        /* likewise; NO_ID for what is not a region */
} trace_thread;

typedef struct trace_process {
  uint32_t id; /* index in the timeline's `processes` */
  int rank;
  const process_view *view;
  uint32_t clock_id;
  const trace_clock *clock;
  /* With --trace-keep last: from when on its own trace is whole, and those of all processes are. 0
   * if nothing was overwritten. */
  trace_time kept_from, all_kept_from;
  const trace_thread *threads;
  size_t thread_count;
  trace_membership *memberships; /* by the process's own id of the communicator */
} trace_process;

typedef struct timeline {
  run *source;
  struct component_map *component_map; /* of all ranks, traced or not, as they were recorded */
  VECTOR(trace_process) processes;     /* by rank */
  VECTOR(trace_thread) threads;        /* by process */
  VECTOR(trace_site *) sites;
  VECTOR(trace_region) regions;
  VECTOR(trace_communicator *) communicators;
  VECTOR(trace_clock) clocks;
  clock_quality clock_quality;
  uint32_t membership_count;
  int64_t started_ns; /* the wall clock at time 0 */
  trace_time end;     /* the last that is known of any process */

  /* The rest is private. */
  VECTOR(node_view *) nodes;
  VECTOR(const trace_process *) by_rank;
  hash_table *texts;
} timeline;

/* The first step of timeline_open in align.h: all but the clocks. */
timeline *timeline_read(run *source);
void timeline_close(timeline *line);

/* NULL unless `rank`, which may be any value, was traced. */
static inline const trace_process *timeline_process(const timeline *line, int rank) {
  return (size_t)rank < line->by_rank.count ? line->by_rank.items[rank] : NULL;
}

/* The `depth` names from the outermost region to this one. */
const char *const *timeline_region_path(timeline *line, uint32_t region);

static inline trace_time process_time(const trace_process *process, uint64_t ticks) {
  return clock_time(process->clock, ticks);
}

/* The window T, or as much of it as the process lived to see and all traces have kept. */
trace_time process_window_start(const trace_process *process);
trace_time process_window_end(const trace_process *process);

/* False if its trace begins only at mpitap_setup_done. */
bool process_traces_setup(const trace_process *process);

/* The size of a process's trace. */
uint64_t process_trace_bytes(const trace_process *process);

#endif
