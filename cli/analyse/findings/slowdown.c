/* The steps of a component get slower as the run goes on. */
#include "cli/analyse/findings/findings.h"
#include "cli/support/statistics.h"

enum { LEAST_ROWS = 8 };
static const double least_factor = 1.2;

typedef struct step_rows {
  const step_profile *items;
  size_t count;
} step_rows;

typedef double row_figure(const step_profile *row);

static double step_seconds(const step_profile *row) { return row->seconds / (double)row->count; }

static double work_seconds(const step_profile *row) {
  return row->load.most_outside_seconds / (double)row->count;
}

static double quantile_of(step_rows rows, row_figure *figure, double below) {
  double values[STEP_MARKS + 2];
  for (size_t i = 0; i < rows.count; i++) values[i] = figure(&rows.items[i]);
  return quantile(values, rows.count, below);
}

/* The share of those steps' time that the worst-off rank was without a CPU. */
static double queued_share(const profile *model, step_rows rows) {
  const step_profile *last = &rows.items[rows.count - 1];
  double start = rows.items->load.start, end = last->load.start + last->seconds;
  double queued = 0, seconds = 0;
  VECTOR_EACH (interval, model->course.intervals) {
    if (interval->load.start >= end || interval->load.start + interval->seconds <= start) continue;
    queued += interval->queued_share * interval->seconds;
    seconds += interval->seconds;
  }
  return within(ratio(queued, seconds), 0, 1);
}

/* Load that arrives on the machine slows the steps too, but then the ranks queue for their CPUs.
 * It is ruled out if they hardly do, or if the work itself grows beyond all of the queueing. */
static bool is_own_doing(const profile *model, step_rows early, step_rows late, double growth) {
  double queued = queued_share(model, late);
  if (queued * quantile_of(late, step_seconds, 0.5) < growth / 4) return true;
  return quantile_of(late, work_seconds, 0.25) * (1 - queued) >=
         least_factor * quantile_of(early, work_seconds, 0.75);
}

/* The median with a row's neighbours, so that a single slow step does not count. */
static double smoothed(step_rows rows, size_t index, row_figure *figure) {
  if (index == 0) index++;
  if (index + 1 == rows.count) index--;
  return quantile_of((step_rows){&rows.items[index - 1], 3}, figure, 0.5);
}

static const char *where_it_grows(profile *model, step_rows early, step_rows late, double growth) {
  double outside = quantile_of(late, work_seconds, 0.5) - quantile_of(early, work_seconds, 0.5);
  const step_profile *last = &late.items[late.count - 1];
  if (outside < growth / 2) return "in MPI";
  if (last->load_balance >= 0.8) return "outside MPI, on all ranks";
  return profile_text(model, "outside MPI, most of all on rank %s",
                      rank_name(model, last->load.most_loaded_rank));
}

/* A low one, as the growth has begun within the early rows, and noise only adds time. */
static double first_pace(step_rows early, row_figure *figure) {
  return quantile_of(early, figure, 0.2);
}

/* Sums what a figure has beyond its first pace, and finds the row from which it stays there. */
static double beyond_first_pace(step_rows rows, step_rows early, row_figure *figure,
                                const step_profile **onset) {
  double first = first_pace(early, figure), seconds = 0;
  *onset = rows.items;
  for (size_t i = 0; i < rows.count; i++) {
    double pace = smoothed(rows, i, figure);
    seconds += (pace - first) * (double)rows.items[i].count;
    if (pace < 1.1 * first && i + 1 < rows.count) *onset = &rows.items[i + 1];
  }
  return seconds;
}

/* `rows` has neither the warm-up nor a step that holds the program's end. */
static void examine_rows(profile *model, step_rows rows) {
  size_t quarter = (rows.count + 3) / 4;
  step_rows early = {rows.items, quarter}, late = {rows.items + rows.count - quarter, quarter};
  if (quantile_of(late, step_seconds, 0.25) <
          least_factor * quantile_of(early, step_seconds, 0.75) ||
      quantile_of(early, step_seconds, 0) == 0)
    return;
  double growth = quantile_of(late, step_seconds, 0.5) - quantile_of(early, step_seconds, 0.5);
  /* Waits for a busy machine can hide some of the growth in the steps, but not that in the work. */
  const step_profile *onset, *work_onset;
  double seconds = beyond_first_pace(rows, early, step_seconds, &onset);
  double in_work = beyond_first_pace(rows, early, work_seconds, &work_onset);
  if (in_work > seconds && quantile_of(late, work_seconds, 0.5) >= growth) {
    seconds = in_work;
    onset = work_onset;
  }
  if (seconds < 0.1 || !matters_to_run(model, seconds) || !is_own_doing(model, early, late, growth))
    return;
  add_finding(model, "slowdown", "steps", seconds,
              "The steps%s get slower from step %s on, %s into the run: from %s to %s at the end. "
              "The growth is %s. At the first pace the run would be %s shorter, assuming that the "
              "later steps have no more to do.",
              of_component(model, onset->component), plain_count(onset->load.first_step).text,
              human_seconds(onset->load.start).text,
              human_seconds(first_pace(early, step_seconds)).text,
              human_seconds(smoothed(rows, rows.count - 1, step_seconds)).text,
              where_it_grows(model, early, late, growth), human_seconds(seconds).text)
      ->row = (uint32_t)(onset - model->course.steps.items);
}

/* Steps with recording off take no time, and the first that is recorded may be the warm-up. */
void find_slowdown(profile *model) {
  VECTOR_EACH (component, model->components) {
    const component_course *own = &component->course;
    if (component->server || own->step_rows < LEAST_ROWS + 2) continue;
    step_rows rows = {&model->course.steps.items[own->first_step_row], own->step_rows};
    size_t first = 0;
    while (first + 2 < rows.count && rows.items[first].seconds == 0) first++;
    rows = (step_rows){rows.items + first + 1, rows.count - first - 1};
    rows.count -= rows.items[rows.count - 1].is_open;
    if (rows.count >= LEAST_ROWS) examine_rows(model, rows);
  }
}
