#include "cli/analyse/rank_course.h"

static float in_seconds(const process_view *process, float ticks, double most) {
  return (float)within(ticks * process->seconds_per_tick, 0, fmin(most, MOST_SECONDS));
}

/* ---- Intervals ---- */

static int by_moment(const void *a, const void *b) {
  return COMPARE(((const course_point *)a)->at, ((const course_point *)b)->at);
}

static void add_point(course_points *points, const process_view *process, const interval_mark *mark,
                      double wall_seconds) {
  float at = in_seconds(process, mark->at, wall_seconds);
  float seconds = in_seconds(process, mark->ticks, at);
  if (!mark->number) return;
  *VECTOR_ADD(*points) = (course_point){
      at,
      seconds,
      seconds - in_seconds(process, mark->mpi_ticks, seconds),
      (float)within(mark->queued_seconds, 0, seconds),
      (float)within(mark->memory, 0, MOST_BYTES),
      within(mark->bytes_read, 0, MOST_BYTES),
      within(mark->bytes_written, 0, MOST_BYTES),
  };
}

/* A mark may have caught its rank half way through a change. The last point is exact. */
static void fit_before(course_point *point, const course_point *next) {
  point->seconds = fminf(point->seconds, next->seconds);
  point->outside_seconds = (float)within(
      point->outside_seconds, fmaxf(0, next->outside_seconds - (next->seconds - point->seconds)),
      next->outside_seconds);
  point->queued_seconds = fminf(point->queued_seconds, next->queued_seconds);
  point->bytes_read = fmin(point->bytes_read, next->bytes_read);
  point->bytes_written = fmin(point->bytes_written, next->bytes_written);
}

course_points rank_points(const process_view *process, const rank_profile *rank,
                          double wall_seconds) {
  const intervals_record *record = process->intervals;
  course_points points = {0};
  if (!record || !record->first.number || !(wall_seconds < MOST_SECONDS)) return points;
  VECTOR_RESERVE(points, INTERVAL_MARKS + 4);
  add_point(&points, process, &(interval_mark){1, .memory = record->first.memory}, 0);
  for (size_t i = 0; i < INTERVAL_MARKS; i++)
    add_point(&points, process, &record->marks[i], wall_seconds);
  for (size_t i = 0; i < 2; i++) add_point(&points, process, &record->latest[i], wall_seconds);
  qsort(points.items + 1, points.count - 1, sizeof *points.items, by_moment);
  course_point end = points.items[points.count - 1];
  end.at = (float)wall_seconds;
  end.seconds = (float)rank->seconds;
  end.outside_seconds = (float)rank->outside_seconds;
  *VECTOR_ADD(points) = end;
  for (size_t i = points.count - 2; i > 0; i--) fit_before(&points.items[i], &points.items[i + 1]);
  points.capacity = points.count;
  points.items = reallocate(points.items, points.count, sizeof *points.items);
  return points;
}

course_point point_at(const course_points *points, double moment, size_t *place) {
  while (*place + 1 < points->count && points->items[*place + 1].at <= moment) ++*place;
  const course_point *from = &points->items[*place], *to = from + 1;
  if (moment <= from->at || *place + 1 == points->count) return *from;
  double part = (moment - from->at) / (to->at - from->at);
#define BETWEEN(field) (from->field + part * (to->field - from->field))
  return (course_point){(float)moment,
                        (float)BETWEEN(seconds),
                        (float)BETWEEN(outside_seconds),
                        (float)BETWEEN(queued_seconds),
                        (float)BETWEEN(memory),
                        round(BETWEEN(bytes_read)),
                        round(BETWEEN(bytes_written))};
#undef BETWEEN
}

/* ---- Memory ---- */

/* By least squares. */
static double memory_slope(const course_points *points, double since) {
  double count = 0, time = 0, memory = 0, square = 0, product = 0;
  VECTOR_EACH (point, *points) {
    if (point->at < since) continue;
    count++;
    time += point->at;
    memory += point->memory;
    square += (double)point->at * point->at;
    product += (double)point->at * point->memory;
  }
  return ratio(count * product - time * memory, count * square - time * time);
}

/* The run is cut into parts, and the least memory in each must rise through most of them, up to the
 * end. So neither a start-up, nor one large allocation, nor work space that comes and goes counts.
 */
memory_trend find_memory_trend(const course_points *points) {
  enum { MOST_PARTS = 8, LEAST_RISES = 4 };
  static const double least_part_seconds = 0.1, least_bytes = 4 << 20, least_share = 0.01;
  if (!points->count) return (memory_trend){0};
  const course_point *end = &points->items[points->count - 1];
  memory_trend trend = {.first_bytes = points->items->memory, .last_bytes = end->memory};
  int parts = (int)fmin(MOST_PARTS, end->at / least_part_seconds);
  if (parts <= LEAST_RISES) return trend;
  double floors[MOST_PARTS];
  for (int part = 0; part < parts; part++) floors[part] = NAN;
  VECTOR_EACH (point, *points) {
    int part = (int)fmin(parts - 1, point->at / end->at * (float)parts);
    floors[part] = fmin(floors[part], point->memory);
  }
  int last = parts - 1, first = last;
  double growth = floors[last] - floors[last - LEAST_RISES];
  while (first > 0 && floors[first] - floors[first - 1] >= growth / LEAST_RISES / 4) first--;
  if (last - first < LEAST_RISES || !(growth >= fmax(least_bytes, least_share * end->memory)))
    return trend;
  /* The first part of the rise may also hold the program's start-up. */
  double part_seconds = end->at / (float)parts;
  trend.bytes_a_second = fmax(0, memory_slope(points, (first + 1) * part_seconds));
  trend.since = first * part_seconds;
  return trend;
}

/* ---- Steps ---- */

static int by_number(const void *a, const void *b) {
  return COMPARE(((const step_mark *)a)->number, ((const step_mark *)b)->number);
}

double step_start(const process_view *process, float began) {
  const process_record *record = &process->record;
  return fmax(0,
              in_seconds(process, began, MOST_SECONDS) -
                  process_span(process, record->first_anchor.ticks, record->window_opened_clock));
}

static step_piece open_step(const process_view *process, const rank_profile *rank,
                            uint64_t number) {
  const process_record *record = &process->record;
  const steps_record *steps = process->steps;
  uint64_t end =
      record->window_closed_at ? record->window_closed_clock : process_last_clock(process);
  float seconds = (float)fmin(process_span(process, steps->open_clock, end), MOST_SECONDS);
  double mpi_seconds = rank->mpi_seconds - process_seconds(process, steps->open_mpi_ticks);
  return (step_piece){number,
                      number,
                      (float)process_span(process, record->window_opened_clock, steps->open_clock),
                      seconds,
                      (float)within(mpi_seconds, 0, seconds),
                      seconds};
}

step_pieces rank_step_pieces(const process_view *process, const rank_profile *rank) {
  const steps_record *record = process->steps;
  step_pieces pieces = {0};
  if (!record) return pieces;
  step_mark marks[STEP_MARKS + 2], before = {0};
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    marks[i] = i < STEP_MARKS ? record->marks[i] : record->latest[i - STEP_MARKS];
  qsort(marks, COUNT_OF(marks), sizeof *marks, by_number);
  for (const step_mark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
    if (mark->number == before.number || mark->number > MOST_STEPS) continue;
    float seconds = in_seconds(process, mark->ticks - before.ticks, MOST_SECONDS);
    *VECTOR_ADD(pieces) =
        (step_piece){mark->number,
                     mark->longest_step,
                     (float)step_start(process, mark->began),
                     seconds,
                     in_seconds(process, mark->mpi_ticks - before.mpi_ticks, seconds),
                     in_seconds(process, mark->longest_ticks, MOST_SECONDS)};
    before = *mark;
  }
  if (record->open_clock) *VECTOR_ADD(pieces) = open_step(process, rank, before.number + 1);
  return pieces;
}
