#include "cli/analyse/moments.h"

#include <string.h>

#include "cli/trace/timeline.h"

enum { MOST_WAIT_ROWS = 40, MOST_SLOW_STEPS = 16 };

/* A step's start counts recorded time, so after a pause it cannot be found in the trace. */
static moment moment_of_step(const profile *model, const slow_step *step) {
  const trace_overview *overview = &model->trace.overview;
  const trace_process *process =
      overview->row_count ? timeline_process(model->trace.timeline, step->rank) : NULL;
  if (!process || model->run.off_seconds > step->seconds / 10) return (moment){0};
  double start =
      time_seconds(process_time(process, process->view->record.window_opened_at)) + step->start;
  return (moment){llround(1e9 * within(start, overview->from, overview->to)),
                  llround(1e9 * within(start + step->seconds, overview->from, overview->to)),
                  step->rank, -1};
}

moment_list worst_moments(const profile *model) {
  moment_list moments = {0};
  for (size_t row = 0; row < model->waits.count && row < MOST_WAIT_ROWS; row++)
    *VECTOR_ADD(moments) = model->waits.items[row].worst;
  for (size_t row = 0; row < model->course.slow_steps.count && row < MOST_SLOW_STEPS; row++)
    *VECTOR_ADD(moments) = moment_of_step(model, &model->course.slow_steps.items[row]);
  return moments;
}

moment moment_of_row(const profile *model, const char *table_name, size_t index) {
  if (!strcmp(table_name, "slow_steps") && index < model->course.slow_steps.count)
    return moment_of_step(model, &model->course.slow_steps.items[index]);
  const wait_list *waits = !strcmp(table_name, "waits")             ? &model->waits
                           : !strcmp(table_name, "region_waits")    ? &model->trace.region_waits
                           : !strcmp(table_name, "component_waits") ? &model->trace.component_waits
                                                                    : NULL;
  return waits && index < waits->count ? waits->items[index].worst : (moment){0};
}

/* Whether the finding is about what made that row's worst wait so long. */
static bool explains(const profile *model, const finding *found, const wait_profile *wait) {
  const rank_profile *late = profile_rank(model, wait->worst.cause_rank);
  if (!late || model->components.items[wait->component].server) return false;
  bool across_components = late->component != wait->component;
  if (!strcmp(found->kind, "coupling"))
    return across_components && late->component == model->coupling.bottleneck;
  if (!strcmp(found->kind, "imbalance")) return (uint32_t)(late - model->ranks.items) == found->row;
  if (!strcmp(found->kind, "critical_path") && found->row < model->critical_path.count) {
    const path_profile *work = &model->critical_path.items[found->row];
    return late->component == work->component &&
           (!work->place || work->place == wait->worst_cause_place);
  }
  return !strcmp(found->kind, "moving_imbalance") && !across_components;
}

moment moment_of_finding(const profile *model, const finding *found) {
  moment worst = moment_of_row(model, found->evidence, found->row);
  VECTOR_EACH (wait, model->waits) {
    if (moment_length(&wait->worst) > moment_length(&worst) && explains(model, found, wait))
      worst = wait->worst;
  }
  return worst;
}
