/* The course of a run: its time axis, in intervals and in the program's steps. Moments are seconds
 * from the opening of the window. */
#ifndef MPITAP_CLI_ANALYSE_COURSE_H
#define MPITAP_CLI_ANALYSE_COURSE_H

#include "cli/read/symbols.h"
#include "cli/support/memory.h"
#include "core/base/course_format.h"

/* How the work of a stretch of time, or of steps, was shared among some ranks. */
typedef struct stretch_load {
  double start;
  uint64_t first_step; /* 0 for an interval */
  int ranks, most_loaded_rank;
  double outside_seconds, most_outside_seconds; /* the sum, and that rank's */
} stretch_load;

typedef struct interval_profile {
  stretch_load load; /* of all ranks but servers, as are the shares */
  double seconds;
  double rank_seconds; /* with recording on */
  double mpi_share, load_balance;
  double queued_share; /* of the rank that was longest without a CPU */
  double memory, bytes_read, bytes_written;
} interval_profile;

/* `count` steps of a component, from `load.first_step`. */
typedef struct step_profile {
  stretch_load load;
  uint32_t component;
  uint64_t count, longest_step;
  double seconds, mpi_seconds; /* of the slowest rank */
  double longest_seconds, load_balance;
  bool is_open; /* nothing ended its last step, which so runs to the end of the window */
} step_profile;

/* A step that took far longer than its component's usual one. All from `rank` on is about the rank
 * that spent most of it outside MPI. */
typedef struct slow_step {
  uint32_t component;
  uint64_t step;
  double start, seconds;
  double most_queued_seconds; /* of any rank */
  int rank;
  double outside_seconds, cpu_seconds, queued_seconds, bytes_read, bytes_written;
  const char *region, *routine; /* with most of the time outside MPI, or NULL */
  const char *function;         /* with most of the time in MPI, or NULL */
  const code_place *place;      /* of that call */
} slow_step;

typedef struct component_course {
  /* Its steps if they cover most of its time, and else the intervals. */
  VECTOR(stretch_load) stretches;
  double most_outside_seconds; /* of one rank, in all those */
  size_t first_step_row, step_rows;
  uint64_t steps;
  double usual_step_seconds; /* a median */
} component_course;

/* A rank's memory, if it rose steadily from `since` to the end. */
typedef struct memory_trend {
  double bytes_a_second; /* or 0 */
  double since;
  double first_bytes, last_bytes; /* as the window opened, and at its end */
} memory_trend;

/* The whole run in a few parts, for people. */
enum { MOST_COURSE_PARTS = 6 };
typedef struct course_part {
  double start, mpi_share, load_balance, memory;
  double step_seconds; /* a mean, of the first component that has steps; or NAN */
} course_part;

typedef struct course_profile {
  VECTOR(interval_profile) intervals;
  VECTOR(step_profile) steps;   /* by component, then number */
  VECTOR(slow_step) slow_steps; /* longest first */
  VECTOR(course_part) parts;    /* none for a very short run */
} course_profile;

/* The two factors of communication efficiency. */
typedef struct communication_factors {
  double seconds; /* on a network that takes no time; NAN if the run has no time axis */
  double serialisation, transfer;
  bool is_bound; /* `seconds` and `transfer` are at least this, and `serialisation` at most */
} communication_factors;

#endif
