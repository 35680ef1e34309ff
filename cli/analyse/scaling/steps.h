/* The steps that follow the figures of the runs. Private to cli/analyse/scaling. */
#ifndef MPITAP_CLI_ANALYSE_SCALING_STEPS_H
#define MPITAP_CLI_ANALYSE_SCALING_STEPS_H

#include "cli/analyse/likeness.h"
#include "cli/analyse/scaling/scaling.h"

static inline const scaling_run *last_run(const scaling *study) {
  return &study->runs.items[study->runs.count - 1];
}

/* A component has the name that the last run gives it. */
static inline const char *studied_name(const scaling *study, const profile *model, size_t index) {
  return component_name_in(last_run(study)->model, model, (uint32_t)index);
}

/* A fit that is further than this from a measured time is no ground for advice. */
#define MOST_FIT_ERROR 0.15

void list_parts(scaling *study);
void fit_components(scaling *study); /* and suggests each run's split */
void add_verdicts(scaling *study);

#endif
