#include "cli/analyse/profile.h"

#include "cli/analyse/rank_names.h"
#include "cli/trace/timeline.h"

void profile_options_free(profile_options *options) {
  rank_list_free(&options->ranks);
  component_options_free(&options->division);
}

void profile_destroy(profile *model) {
  if (!model) return;
  VECTOR_EACH (component, model->components) {
    FREE_ALL(component->waits_for.items, component->traced_waits.items);
  }
  VECTOR_EACH (component, model->components) free(component->course.stretches.items);
  const course_profile *course = &model->course;
  FREE_ALL(course->intervals.items, course->steps.items, course->slow_steps.items,
           course->parts.items);
  VECTOR_EACH (site, model->sites) free((void *)site->callers.items);
  VECTOR_EACH (region, model->regions) free((void *)region->path.items);
  rank_list_free(&model->run.missing_ranks);
  FREE_ALL((void *)model->run.settings.items, model->ranks.items, model->components.items,
           model->calls.items, model->sites.items, model->sizes.items, model->peers.items,
           model->regions.items, model->waits.items, model->critical_path.items,
           model->findings.items, (void *)model->diagnoses.items, (void *)model->warnings.items,
           model->trace.region_waits.items, model->trace.component_waits.items,
           model->trace.path_regions.items, model->trace.path_ranks.items,
           model->trace.overview.rows, model->trace.overview.cells);
  sample_profile *sampled = &model->sampled;
  FREE_ALL(sampled->routines.items, sampled->lines.items, sampled->region_routines.items,
           sampled->region_lines.items, sampled->stacks.items);
  table_destroy(sampled->stack_keys);
  kept_calls_free(&model->trace.kept);
  timeline_close(model->trace.timeline);
  component_map_destroy(model->component_map);
  table_destroy(model->texts);
  free(model);
}

static int compare_rank(const void *rank, const void *row) {
  return COMPARE(*(const int *)rank, ((const rank_profile *)row)->rank);
}

rank_profile *profile_rank(const profile *model, int rank) {
  rank_profile *rows = model->ranks.items;
  if (!model->ranks.count) return NULL;
  if ((size_t)rank < model->ranks.count && rows[rank].rank == rank) return &rows[rank];
  return bsearch(&rank, rows, model->ranks.count, sizeof *rows, compare_rank);
}

char *profile_rank_label(const profile *model, int rank) {
  return rank_label(model->component_map, rank);
}

static const char *keep_text(profile *model, const char *format, va_list arguments) {
  return table_take_text(model->texts, format_text_list(format, arguments));
}

const char *profile_text(profile *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = keep_text(model, format, arguments);
  va_end(arguments);
  return text;
}

void profile_warn(profile *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *VECTOR_ADD(model->warnings) = keep_text(model, format, arguments);
  va_end(arguments);
}
