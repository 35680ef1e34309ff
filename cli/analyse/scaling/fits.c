/* Fits Amdahl's law to each component of a coupled job, and splits each run's ranks by that. */
#include <string.h>

#include "cli/analyse/scaling/steps.h"
#include "cli/analyse/split.h"

typedef struct fit_point {
  int ranks;
  double seconds;
} fit_point;

typedef VECTOR(fit_point) fit_points;

static fit_points points_of(const scaling *study, const char *name) {
  fit_points points = {0};
  VECTOR_EACH (each, study->runs) {
    for (size_t i = 0; i < each->model->components.count; i++) {
      const component_profile *component = &each->model->components.items[i];
      if (component->needed_seconds > 0 && !strcmp(name, studied_name(study, each->model, i)))
        *VECTOR_ADD(points) = (fit_point){component->load.ranks, component->needed_seconds};
    }
  }
  return points;
}

/* Least squares of the relative errors, so that the short runs count as much as the long ones.
 * Neither term may be negative. */
static void fit_line(component_fit *fit, const fit_points *points) {
  double weights = 0, x = 0, y = 0, xx = 0, xy = 0;
  VECTOR_EACH (point, *points) {
    double weight = 1 / (point->seconds * point->seconds), inverse = 1.0 / point->ranks;
    weights += weight;
    x += weight * inverse;
    y += weight * point->seconds;
    xx += weight * inverse * inverse;
    xy += weight * inverse * point->seconds;
  }
  double slope = (weights * xy - x * y) / (weights * xx - x * x);
  fit->parallel_seconds = fmin(fmax(0, slope), xy / xx);
  fit->serial_seconds = fmax(0, (y - fit->parallel_seconds * x) / weights);
  fit->error = 0;
  VECTOR_EACH (point, *points) {
    double fitted = fit->serial_seconds + fit->parallel_seconds / point->ranks;
    fit->error = fmax(fit->error, fabs(fitted / point->seconds - 1));
  }
}

static component_fit fit_component(const scaling *study, const component_profile *component) {
  component_fit fit = {
      component->name, component->load.ranks, component->load.ranks, NAN, NAN, NAN};
  fit_points points = points_of(study, component->name);
  VECTOR_EACH (point, points) {
    if (point->ranks < fit.least_ranks) fit.least_ranks = point->ranks;
    if (point->ranks > fit.most_ranks) fit.most_ranks = point->ranks;
  }
  if (fit.least_ranks < fit.most_ranks) fit_line(&fit, &points);
  free(points.items);
  return fit;
}

/* A fit is trusted from half the fewest ranks that were measured to twice the most. A component
 * without a good fit keeps its ranks. */
static split_share share_of(const scaling *study, const char *name,
                            const component_profile *component) {
  int ranks = component->load.ranks;
  VECTOR_EACH (fit, study->fits) {
    if (!strcmp(name, fit->name) && fit->error <= MOST_FIT_ERROR && component->needed_seconds > 0)
      return (split_share){fit->serial_seconds, fit->parallel_seconds, ranks,
                           (fit->least_ranks + 1) / 2, .most_ranks = 2 * fit->most_ranks};
  }
  return (split_share){component->needed_seconds, 0, ranks, ranks, .most_ranks = ranks};
}

static void suggest_split(const scaling *study, scaling_run *each) {
  const profile *model = each->model;
  if (model->coupling.bottleneck == NO_ID) return;
  rank_split split = {0};
  for (size_t i = 0; i < model->components.count; i++) {
    if (does_work(&model->components.items[i]))
      *VECTOR_ADD(split) =
          share_of(study, studied_name(study, model, i), &model->components.items[i]);
  }
  double gain = split_improve(&split, model->coupling.turn_share);
  if (gain > 0) {
    each->suggested_seconds = model->run.seconds - gain;
    each->suggested_ranks = allocate(model->components.count, sizeof *each->suggested_ranks);
    for (size_t i = 0, next = 0; next < split.count; i++) {
      if (does_work(&model->components.items[i]))
        each->suggested_ranks[i] = split.items[next++].suggested_ranks;
    }
  }
  free(split.items);
}

void fit_components(scaling *study) {
  const profile *last = last_run(study)->model;
  if (last->coupling.bottleneck == NO_ID) return;
  VECTOR_EACH (component, last->components) {
    if (does_work(component)) *VECTOR_ADD(study->fits) = fit_component(study, component);
  }
  bool fitted = false;
  VECTOR_EACH (fit, study->fits) fitted |= !isnan(fit->error);
  if (!fitted) study->fits.count = 0;
  VECTOR_EACH (each, study->runs) suggest_split(study, each);
}
