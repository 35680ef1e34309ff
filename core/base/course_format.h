/* The records that give a profile its time axis, and say what a process used. They are part of the
 * run format, and lie in the process's own blocks. Each has a fixed size, however long the run.
 *
 * Intervals and steps are kept as marks, each with totals since the start, so any two marks give
 * the stretch between them. All marks at multiples of `stride` are there. When no slot is left, the
 * stride doubles, and new marks take the slots of the others. No mark ever moves, so a kill cannot
 * spoil more than the one being written, whose `number` is 0 until it is whole. */
#ifndef MPITAP_CORE_BASE_COURSE_FORMAT_H
#define MPITAP_CORE_BASE_COURSE_FORMAT_H

#include <assert.h>

#include "core/base/format.h"

enum { MOST_CPUS = 1024, INTERVAL_MARKS = 88, STEP_MARKS = 104, SLOW_STEPS = 7, STEP_SAMPLES = 5 };

/* Of the shortest interval. */
#define INTERVAL_NS INT64_C(10000000)

/* What the kernel has counted. A count that it does not give is NAN. The times are one thread's,
 * and the bytes are the process's, less mpitap's own. */
typedef struct kernel_counts {
  double cpu_seconds;
  double queued_seconds; /* ready to run, but without a CPU */
  double bytes_read, bytes_written;
} kernel_counts;

typedef enum launcher_kind {
  LAUNCHER_UNKNOWN,
  LAUNCHER_HYDRA,
  LAUNCHER_OPEN_MPI,
  LAUNCHER_INTEL,
  LAUNCHER_SLURM
} launcher_kind;

typedef struct cpu_mask {
  uint64_t words[MOST_CPUS / 64];
} cpu_mask;

/* What the process has used within its window, with recording on. */
typedef struct usage_record {
  record_header header;
  kernel_counts counts; /* the times are the main thread's */
  double seconds;       /* that `counts` cover; in a killed process they lag by up to a second */
  double other_cpu_seconds, other_queued_seconds; /* of the program's other threads */
  double busy_threads;  /* the mean number at work while there were several; else 0 */
  double peak_memory;   /* resident bytes, since the process started */
  double memory_free;   /* on the node, as the window opened */
  double memory_limit;  /* of the job's control group; NAN without one */
  cpu_mask cpus;        /* that the main thread, or any busy one, may run on */
  uint32_t node_cpus;   /* that the job could use on this node; 0 if not known */
  uint16_t cpus_a_core; /* hardware threads */
  uint16_t launcher;
} usage_record;

/* A moment of the window. Ticks are floats to save room, which is exact enough for a hundred marks.
 */
typedef struct interval_mark {
  uint32_t number;      /* it was taken at, or soon after, this many INTERVAL_NS */
  float at;             /* ticks since the window opened */
  float ticks;          /* the part of those with recording on */
  float mpi_ticks;      /* the main thread's part of that in MPI */
  float queued_seconds; /* as in usage_record, as are the bytes */
  float memory;         /* bytes of heap and stacks, resident or swapped */
  double bytes_read, bytes_written;
} interval_mark;

typedef struct intervals_record {
  record_header header;
  uint32_t stride, unused;
  interval_mark first;     /* as the window opened; only its memory counts */
  interval_mark latest[2]; /* written in turn, at least each second */
  interval_mark marks[INTERVAL_MARKS];
} intervals_record;

/* The end of a step. Times are on the recording clock. */
typedef struct step_mark {
  uint64_t number;        /* of that step, from 1 */
  float ticks, mpi_ticks; /* in all steps so far; the latter are the main thread's */
  /* These three are about the steps since the last multiple of the stride. */
  uint64_t longest_step;
  float longest_ticks;
  float began; /* ticks since the process's first anchor */
} step_mark;

/* One of the longest steps, with what took its time. All but the first four fields may take in a
 * short time before the step too. */
typedef struct slow_step_mark {
  uint64_t number;
  float began, ticks, mpi_ticks;
  float cpu_seconds, queued_seconds, bytes_read, bytes_written;
  uint32_t region, site; /* of the main thread: with most time outside MPI, and in it; or NO_ID */
  float region_ticks, site_ticks;
  uint32_t unused;
  code_frame samples[STEP_SAMPLES]; /* addresses outside MPI, spread over the step; or 0 */
} slow_step_mark;

/* A later one overrules an earlier. */
typedef enum step_source { STEPS_BY_MODEL_TIME = 1, STEPS_BY_CALL, STEPS_BY_REGION } step_source;

typedef struct steps_record {
  record_header header;
  uint64_t stride;
  uint32_t source, unused;
  /* The open step follows the newest of `latest`. It began at this reading of the recording clock,
   * which is 0 if none is open, and with so many MPI ticks in the window. */
  uint64_t open_clock, open_mpi_ticks;
  step_mark latest[2]; /* written in turn */
  step_mark marks[STEP_MARKS];
  slow_step_mark slowest[SLOW_STEPS];
} steps_record;

/* A process's first block has this much more room than others, for the three records. */
enum { COURSE_ROOM = 8 << 10 };
static_assert(sizeof(usage_record) + sizeof(intervals_record) + sizeof(steps_record) <= COURSE_ROOM,
              "the time axis must not outgrow its room");

#endif
