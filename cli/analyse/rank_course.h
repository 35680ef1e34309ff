/* One rank's marks, checked and in order. They are kept until all ranks are read, as only then are
 * the job's intervals known. */
#ifndef MPITAP_CLI_ANALYSE_RANK_COURSE_H
#define MPITAP_CLI_ANALYSE_RANK_COURSE_H

#include "cli/analyse/profile.h"

/* Only a damaged record has more. */
#define MOST_SECONDS 1e10
#define MOST_STEPS (UINT64_C(1) << 52)

/* Totals from the window's opening up to a moment; but `memory` is that of the moment. */
typedef struct course_point {
  float at, seconds, outside_seconds, queued_seconds, memory;
  double bytes_read, bytes_written;
} course_point;

/* From the window's opening to its end; none if the run has no time axis. */
typedef VECTOR(course_point) course_points;

course_points rank_points(const process_view *process, const rank_profile *rank,
                          double wall_seconds);

/* The point at any moment, on the line between its neighbours. The search starts at `*place`, which
 * starts as 0; the moments must not go back. */
course_point point_at(const course_points *points, double moment, size_t *place);

memory_trend find_memory_trend(const course_points *points);

/* The steps after the previous piece, up to `last_step`. The start and the longest may be those of
 * earlier steps within the same stride. */
typedef struct step_piece {
  uint64_t last_step, longest_step;
  float start, seconds, mpi_seconds, longest_seconds;
} step_piece;

typedef VECTOR(step_piece) step_pieces;

/* A step that is still open is the last piece, and runs to the window's end. */
step_pieces rank_step_pieces(const process_view *process, const rank_profile *rank);

/* A step_mark's `began`, as seconds since the window opened. */
double step_start(const process_view *process, float began);

#endif
