/* The checked view of one process in a node file.
 *
 * Every record here is whole, and every string ends within its record. A vector "by id" has no
 * holes. An id or a rank that one record holds for another is NOT checked, unless its comment says
 * so: look it up with the functions below, which take any value. */
#ifndef MPITAP_CLI_READ_PROCESS_H
#define MPITAP_CLI_READ_PROCESS_H

#include "cli/read/symbols.h"
#include "core/base/course_format.h"

/* The reader's limits. A record beyond them counts as damage. */
enum { MOST_RANKS = 1 << 24, MOST_FRAMES = 64 };

typedef union longest_counter_list {
  char site[COUNT_COUNTERS(SITE_COUNTERS)], region[COUNT_COUNTERS(REGION_COUNTERS)],
      process[COUNT_COUNTERS(PROCESS_COUNTERS)];
} longest_counter_list;
enum { MOST_COUNTERS = sizeof(longest_counter_list) };

/* The used bytes of a BLOCK_TRACE block. `offset` is in the file, just after the block's header. */
typedef struct trace_block {
  uint64_t offset;
  uint32_t size, sequence;
} trace_block;

typedef struct thread_view {
  uint32_t number;
  /* A consistent snapshot. `site` is valid or NO_ID, and is valid if `entered_at` is set. */
  thread_record record;
  uint64_t record_offset, record_size;   /* of its fields in the file */
  VECTOR(const site_record *) sites;     /* by id */
  VECTOR(const region_record *) regions; /* by id; but for the root, parent < id */
  VECTOR(const size_record *) sizes;     /* size_class <= 64 */
  VECTOR(const peer_record *) peers;
  VECTOR(const team_record *) teams;
  VECTOR(trace_block) trace; /* in sequence, up to the first block that is missing */
  bool trace_cut;            /* one is missing */
  bool trace_starts_late;    /* its oldest blocks are gone */
  bool in_unrecorded_call;   /* it is in one that it entered while recording was off */
} thread_view;

typedef enum rank_state { RANK_RUNNING, RANK_FINISHED, RANK_ABORTED, RANK_DIED } rank_state;

typedef struct process_view {
  const node_file *node;
  uint32_t number; /* within the node file */
  /* `rank` is below MOST_RANKS, or RANK_UNKNOWN; `world_size` is from 0 to MOST_RANKS. */
  process_record record;
  uint64_t record_offset; /* in the file */
  int rank;               /* record.rank; 0 if no launcher gave it one */

  rank_state state;
  bool state_certain;     /* false if running or died was judged by the heartbeat's age alone */
  clock_anchor latest;    /* the newest anchor in the record */
  double data_age;        /* seconds from `latest` to the reading; 0 if the file is up to date */
  uint64_t last_known_at; /* its exit, the present if it is alive, or its last sign of life */
  double seconds_per_tick;
  bool damaged; /* some of its records are lost, and the run has a warning */

  const char *program, *command, *mpi, *version; /* "" if not recorded */
  const char *skipped;           /* the functions that it called under --skip, or NULL */
  const char *component;         /* NULL unless the user named it */
  VECTOR(const char *) settings; /* "name=value", the last for each name */
  VECTOR(const note_record *) notes;
  VECTOR(const anchor_record *) anchors;
  VECTOR(uint32_t) modules;                          /* by id: its number in the run's symbols */
  VECTOR(const function_record *) functions;         /* sorted by id, with gaps */
  VECTOR(const name_record *) names;                 /* by id */
  VECTOR(const group_record *) groups;               /* by id; see group_size */
  VECTOR(const communicator_record *) communicators; /* by id */
  VECTOR(const request_record *) requests;           /* those that are pending */
  const sampler_record *sampler;                     /* NULL if it was not sampled */
  VECTOR(const sample_record *) samples;
  VECTOR(thread_view) threads; /* by rising number, perhaps with gaps */
  /* Each may be NULL. The figures in them are not checked. */
  const usage_record *usage;
  const intervals_record *intervals;
  const steps_record *steps;

  uint32_t lacks_counters[RECORD_TYPES]; /* a bit for each that its release did not have */
  VECTOR(char *) rewritten;              /* private */
} process_view;

/* "running", "finished", "aborted" or "died". */
const char *rank_state_name(rank_state state);

/* "c", "cxx", "fortran" or "f08". */
const char *binding_name(call_binding binding);

/* ---- Look-ups. Each gives NULL if there is no such thing, unless it says otherwise. ---- */

const thread_view *process_thread(const process_view *process, uint32_t number);
const name_record *process_name(const process_view *process, uint32_t id);
const group_record *process_group(const process_view *process, uint32_t id);
const communicator_record *process_communicator(const process_view *process, uint32_t id);
const char *process_setting(const process_view *process, const char *name);
const site_record *thread_site(const thread_view *thread, uint32_t id);
const region_record *thread_region(const thread_view *thread, uint32_t id);

/* Never NULL: an unknown id gives a FUNCTION_OTHER named "(unknown)". */
const function_record *process_function(const process_view *process, uint32_t id);

/* A name's text, or the source name of its routine. NULL also for a NAME_UNCONFIRMED. */
const char *process_name_text(const process_view *process, uint32_t id);

/* Of several records of one rank, the one with the least of this is the rank: a process in MPI
 * comes before a helper that uses only timers. */
uint64_t process_precedence(const process_view *process);

/* A group has at most MOST_RANKS members, each a rank below MOST_RANKS or RANK_UNKNOWN. */
int group_size(const group_record *group);
int group_rank(const group_record *group, int index); /* RANK_UNKNOWN if out of range */

/* ---- Code ---- */

/* Gives the frame with the run's number for its module, so that it compares across processes and
 * can be given to symbols_resolve. */
code_frame process_frame(const process_view *process, code_frame frame);

size_t site_frame_count(const site_record *site); /* at most MOST_FRAMES */

/* Where a return address, or the innermost frame of a site, is in the source. Never NULL. */
const code_place *process_place(const process_view *process, code_frame frame);
const code_place *site_place(const process_view *process, const site_record *site);

/* Whether some of its records are missing. */
static inline bool process_is_partial(const process_view *process) {
  return process->damaged ||
         (process->record.losses & (LOST_FILE_SPACE | LOST_MEMORY | LOST_TO_QUOTA));
}

/* ---- Time ---- */

static inline double process_seconds(const process_view *process, uint64_t ticks) {
  return (double)ticks * process->seconds_per_tick;
}

/* Seconds from one reading to another; 0 if the second is the earlier. */
static inline double process_span(const process_view *process, uint64_t from, uint64_t to) {
  return to > from ? process_seconds(process, to - from) : 0;
}

/* The node's wall clock at a reading of the ticks, in nanoseconds since 1970. */
int64_t process_wall_ns(const process_view *process, uint64_t ticks);

/* The recording clock at `last_known_at`, where open regions end. */
uint64_t process_last_clock(const process_view *process);

#endif
