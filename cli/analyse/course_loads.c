#include "cli/analyse/course_loads.h"

void stretch_add_rank(stretch_load *load, int rank, double outside_seconds) {
  load->outside_seconds += outside_seconds;
  if (load->ranks++ && outside_seconds <= load->most_outside_seconds) return;
  load->most_outside_seconds = outside_seconds;
  load->most_loaded_rank = rank;
}

double stretch_balance(const stretch_load *load) {
  return ratio(load->outside_seconds, load->ranks * load->most_outside_seconds);
}

void ideal_run_is(profile *model, double seconds) {
  const load_profile *load = &model->load;
  if (!load->ranks) return;
  double busiest = model->ranks.items[load->most_loaded].outside_seconds;
  seconds = within(seconds, busiest, load->longest_seconds);
  model->ideal = (communication_factors){seconds, ratio(busiest, seconds),
                                         ratio(seconds, load->longest_seconds), .is_bound = false};
}

void ideal_run_at_least(profile *model, double seconds) {
  ideal_run_is(model, fmax(seconds, model->ideal.seconds));
  model->ideal.is_bound = true;
}

/* A row of steps counts with as much of it as lies in the span. */
static double mean_step_seconds(const course_profile *course, double start, double end) {
  double seconds = 0, steps = 0;
  VECTOR_EACH (row, course->steps) {
    if (row->component != course->steps.items->component) break;
    double overlap = fmin(end, row->load.start + row->seconds) - fmax(start, row->load.start);
    if (overlap <= 0) continue;
    seconds += overlap;
    steps += (double)row->count * overlap / row->seconds;
  }
  return ratio(seconds, steps);
}

static course_part sum_part(const course_profile *course, size_t first, size_t end) {
  const interval_profile *rows = course->intervals.items, *last = &rows[end - 1];
  double seconds = 0, outside = 0, even_outside = 0;
  for (const interval_profile *row = rows + first; row <= last; row++) {
    seconds += row->rank_seconds;
    outside += row->load.outside_seconds;
    even_outside += row->load.ranks * row->load.most_outside_seconds;
  }
  double start = rows[first].load.start;
  return (course_part){start, 1 - ratio(outside, seconds), ratio(outside, even_outside),
                       last->memory,
                       mean_step_seconds(course, start, last->load.start + last->seconds)};
}

void course_divide(profile *model) {
  enum { LEAST_INTERVALS = 4 * MOST_COURSE_PARTS };
  course_profile *course = &model->course;
  size_t count = course->intervals.count;
  for (size_t part = 0; count >= LEAST_INTERVALS && part < MOST_COURSE_PARTS; part++)
    *VECTOR_ADD(course->parts) =
        sum_part(course, part * count / MOST_COURSE_PARTS, (part + 1) * count / MOST_COURSE_PARTS);
}
