/* Where the ranks computed, as their samples say: by routine, by line and by stack. */
#include <string.h>

#include "cli/support/text.h"
#include "cli/tables/report/tables.h"

/* A summary leaves out what may be chance. */
enum { FEWEST_SAMPLES_IN_SUMMARY = 5 };

static bool has_stacks(const profile *model) { return model->sampled.ranks_with_stacks > 0; }

static void put_times(cell *row, const sample_row *sampled) {
  PUT_COUNT(row, "samples", sampled->samples, SUM, "the samples that its figures rest on",
            "Samples", IN_SUMMARY);
  PUT_SECONDS(row, "seconds", sampled->seconds, SUM, "its CPU time outside MPI, on all threads");
  PUT_SECONDS(row, "mean_seconds", sampled->mean_seconds, MEAN,
              "its time, over the sampled ranks of its component", "Per rank",
              IN_SUMMARY | TO_LEFT);
  PUT_SHARE(row, "share", sampled->share, "of the time of all routines of its component", "Of work",
            IN_SUMMARY | TO_LEFT);
  PUT_SECONDS(row, "max_seconds", sampled->max_seconds, ONE_RANK, "the greatest total", "Most",
              IN_SUMMARY | TO_LEFT);
  PUT_RANK(row, "max_rank", sampled->max_rank, "the rank with the most", "on rank",
           IN_SUMMARY | TO_LEFT);
}

static void put_whose(cell *row, uint32_t component) {
  const profile *model = row->model;
  PUT_TEXT(row, "component", component_name(model, component), "the component of the ranks",
           "Component", IN_SUMMARY | TO_RIGHT | shown_if(is_coupled(model)));
}

static void put_region(cell *row, const sample_row *sampled) {
  const profile *model = row->model;
  region_path path = sampled->region < model->regions.count
                         ? model->regions.items[sampled->region].path
                         : (region_path){0};
  put_path(row, path);
  PUT_OWN_TEXT(row, NULL, region_path_text(path), "the innermost open region", "In region",
               TO_RIGHT);
}

static char *routine_label(const sample_row *routine) {
  const char *origin = routine->file ? routine->file : routine->module;
  if (!origin || !strcmp(base_name(origin), routine->name)) return NULL;
  return format_text("%s (%s)", routine->name, base_name(origin));
}

static void fill_routine(cell *row, const void *item) {
  const sample_row *routine = item;
  bool stacks = has_stacks(row->model);
  PUT_TEXT(row, "name", routine->name, "as in the source; for code without names, its module's");
  PUT_TEXT(row, "file", routine->file, "the full path of its source");
  PUT_TEXT(row, "module", routine->module, "the path of its executable or library");
  put_whose(row, routine->component);
  put_times(row, routine);
  PUT_SECONDS(row, "library_seconds", stacks ? routine->library_seconds : NAN, SUM,
              "with stacks, the time in the libraries that it called, beside `seconds`");
  PUT_SECONDS(row, NULL, routine->library_seconds > 0 ? routine->mean_library_seconds : NAN, MEAN,
              "the time in the libraries that it called", "In libraries",
              IN_SUMMARY | shown_if(stacks));
  cell *name = PUT_TEXT(row, NULL, routine->name, "its name, and its source or module", "Routine",
                        IN_SUMMARY | TO_RIGHT | NAMES_ROW);
  spell_as(name, routine_label(routine));
}

static double weigh_routine(const void *whole, const void *item) {
  const profile *model = whole;
  const sample_row *routine = item;
  if (model->components.items[routine->component].server ||
      routine->samples + routine->library_samples < FEWEST_SAMPLES_IN_SUMMARY)
    return 0;
  return routine->mean_seconds + routine->mean_library_seconds;
}

DEFINE_TABLE(routines, "Routines",
             "A row for each routine in a component, by its own time outside MPI, longest first.",
             ROWS_OF(profile, sampled.routines), fill_routine, .weight = weigh_routine);

static void fill_line(cell *row, const void *item) {
  const sample_row *line = item;
  put_place(row, line->place);
  put_whose(row, line->component);
  put_times(row, line);
  PUT_TEXT(row, NULL, line->place ? line->place->label : NULL, "the line, and its routine", "Line",
           TO_RIGHT | NAMES_ROW);
}

DEFINE_TABLE(lines, "Lines",
             "A row for each source line in a component, longest first. With stacks, a line's time "
             "takes in the libraries that it calls.",
             ROWS_OF(profile, sampled.lines), fill_line);

static void fill_region_routine(cell *row, const void *item) {
  put_region(row, item);
  fill_routine(row, item);
}

DEFINE_TABLE(region_routines, "Routines by region",
             "A row for each routine in the innermost open region, longest first.",
             ROWS_OF(profile, sampled.region_routines), fill_region_routine);

static void fill_region_line(cell *row, const void *item) {
  put_region(row, item);
  fill_line(row, item);
}

DEFINE_TABLE(region_lines, "Lines by region",
             "A row for each source line in the innermost open region, longest first.",
             ROWS_OF(profile, sampled.region_lines), fill_region_line);

static void fill_stack(cell *row, const void *item) {
  const sampled_stack *stack = item;
  cell *names = PUT_LIST(row, "frames", ";", "the routines, outermost first");
  for (size_t i = 0; i < stack->depth; i++) PUT_TEXT(names, NULL, stack->routines[i], NULL);
  PUT_TEXT(row, "component", component_name(row->model, stack->component),
           "the component of the ranks");
  PUT_COUNT(row, "samples", stack->samples, SUM, "the samples with just this stack");
  PUT_SECONDS(row, "seconds", stack->seconds, SUM, "their CPU time");
}

DEFINE_TABLE(stacks, NULL, "With `--sample stacks`, a row for each call path, longest first.",
             ROWS_OF(profile, sampled.stacks), fill_stack);

static void fill_sampling(cell *row, const void *item) {
  const sample_profile *sampled = item;
  PUT_COUNT(row, "ranks", sampled->ranks, PLAIN, "the ranks that were sampled", "sampled ranks");
  PUT_COUNT(row, "samples", sampled->samples, SUM, "the samples in routines",
            "samples outside MPI");
  PUT_SECONDS(row, "seconds", sampled->ranks ? sampled->seconds : NAN, SUM,
              "the CPU time that those stand for");
  PUT_SECONDS(row, "missed_seconds", sampled->ranks ? sampled->missed_seconds : NAN, SUM,
              "CPU time that no sample stands for", "CPU time not sampled");
}

static bool was_sampled(const void *model) { return ((const profile *)model)->sampled.ranks > 0; }

DEFINE_TABLE(sampling, NULL, "How much was sampled.", SINGLE_OF(profile, sampled), fill_sampling,
             was_sampled);
