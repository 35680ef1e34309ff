#include "cli/tables/comparison.h"

#include <string.h>

#include "cli/support/units.h"
#include "cli/tables/report/tables.h"

static void put_run(cell *group, const profile *model) {
  group->model = model = or_blank(model);
  run_table.fill(group, &model->run);
}

static void fill_whole(cell *row, const void *item) {
  const comparison *result = item;
  put_run(PUT_GROUP(row, "before", "the first run"), result->runs[BEFORE]);
  put_run(PUT_GROUP(row, "after", "the second run"), result->runs[AFTER]);
  PUT_SECONDS(row, "change_seconds", result->seconds, PLAIN,
              "the second run's time less the first's");
  PUT_SHARE(row, "change", result->share, "of the first run's time");
  PUT_NUMBER(row, "speedup", result->speedup, PLAIN, "the first run's time over the second's");
  PUT_SHARE(row, "efficiency", result->efficiency,
            "the speed-up, times the first run's ranks over the second's");
}

/* ---- What all changes have ---- */

static void spell_relative_change(cell *share, const change *each) {
  if (!each->runs[BEFORE].present)
    share->spelling = "new";
  else if (!each->runs[AFTER].present)
    share->spelling = "gone";
  else if (isnan(each->share))
    share->spelling = "";
  else if (each->share >= 9)
    spell_as(share, format_text("x%s", human_number(1 + each->share).text));
}

/* `put_more` adds what this kind of row has in one run, from a `measure`. */
static void put_change(cell *row, const change *each, row_filler *put_more) {
  static const char *const names[] = {"before", "after"}, *const headings[] = {"Before", "After"};
  PUT_SECONDS(row, "change_seconds", each->seconds, MEAN, "the time after, less the time before",
              "Change", IN_SUMMARY | WITH_SIGN);
  spell_relative_change(PUT_SHARE(row, "change", each->share, "of the time before", "Relative",
                                  IN_SUMMARY | WITH_SIGN),
                        each);
  for (int side = BEFORE; side <= AFTER; side++) {
    const measure *figures = &each->runs[side];
    PUT_SECONDS(row, NULL, figures->present ? figures->seconds : NAN, MEAN, "the time in that run",
                headings[side], IN_SUMMARY);
    cell *group = PUT_GROUP(row, names[side], "null if that run does not have it", NULL,
                            figures->present ? 0 : NULL_HERE);
    PUT_SECONDS(group, "seconds", figures->seconds, MEAN, "the time that is compared");
    put_more(group, figures);
  }
}

static void put_mpi_change(cell *row, const change *each) {
  PUT_SECONDS(row, NULL, each->mpi_seconds, MEAN, "the part of the change that is in MPI",
              "Of it MPI", IN_SUMMARY | WITH_SIGN);
}

static void put_call_counts(cell *row, const change *each) {
  human before = human_number(each->runs[BEFORE].calls),
        after = human_number(each->runs[AFTER].calls);
  cell *calls = PUT_NUMBER(row, NULL, each->runs[AFTER].calls, MEAN,
                           "the calls, before and after if they differ", "Calls", IN_SUMMARY);
  if (strcmp(before.text, after.text) != 0)
    spell_as(calls, format_text("%s -> %s", before.text, after.text));
}

/* The rows are in order already. */
static double weigh_alike(const void *model, const void *item) {
  (void)model, (void)item;
  return 1;
}

enum { NAME_FLAGS = IN_SUMMARY | TO_RIGHT | NAMES_ROW };

/* ---- Each kind ---- */

static void put_component_measure(cell *row, const void *item) {
  const measure *figures = item;
  PUT_COUNT(row, "ranks", figures->ranks, PLAIN, "the ranks that the means are over");
  PUT_SECONDS(row, "mpi_seconds", figures->mpi_seconds, MEAN, "the part of `seconds` in MPI");
  PUT_SECONDS(row, "total_seconds", figures->total_seconds, MEAN,
              "with a region's children, or a component's waiting");
}

static void fill_component(cell *row, const void *item) {
  const change *each = item;
  int before = each->runs[BEFORE].ranks, after = each->runs[AFTER].ranks;
  cell *name = PUT_TEXT(row, "name", each->name, "its name", "Component (busy time)", NAME_FLAGS);
  if (before != after)
    spell_as(name, format_text("%s (%d -> %d ranks)", each->name, before, after));
  put_change(row, each, put_component_measure);
  put_mpi_change(row, each);
}

static bool has_components(const void *model) {
  return ((const comparison *)model)->components.count > 1;
}

static void put_function_measure(cell *row, const void *item) {
  PUT_NUMBER(row, "calls", ((const measure *)item)->calls, MEAN, "the calls");
}

static void fill_function(cell *row, const void *item) {
  const change *each = item;
  PUT_TEXT(row, "function", each->name, "the MPI function", "Function", NAME_FLAGS);
  put_change(row, each, put_function_measure);
  put_call_counts(row, each);
}

static void put_region_measure(cell *row, const void *item) {
  const measure *figures = item;
  put_component_measure(row, figures);
  put_function_measure(row, figures);
  PUT_SECONDS(row, "max_seconds", figures->max_seconds, ONE_RANK,
              "the greatest total, with its children");
  PUT_SECONDS(row, "max_work_seconds", figures->max_work_seconds, ONE_RANK,
              "the most self time outside MPI");
}

static void fill_region(cell *row, const void *item) {
  const change *each = item;
  bool labelled = has_components(row->model) && each->component;
  char *path = region_path_text(each->path);
  spell_as(PUT_TEXT(row, "name", each->name, "the last name of the path", "Region (self time)",
                    NAME_FLAGS),
           format_text("%s%s%s", labelled ? each->component : "", labelled ? ": " : "", path));
  free(path);
  put_path(row, each->path);
  PUT_TEXT(row, "component", each->component, "its component");
  put_change(row, each, put_region_measure);
  put_mpi_change(row, each);
  PUT_SECONDS(row, NULL, each->max_work_seconds, ONE_RANK,
              "the change in the most self time outside MPI", "Busiest rank",
              IN_SUMMARY | WITH_SIGN);
  put_call_counts(row, each);
}

static void put_routine_measure(cell *row, const void *item) {
  const measure *figures = item;
  PUT_COUNT(row, "samples", figures->samples, SUM, "the samples that its figures rest on");
  PUT_SECONDS(row, "max_seconds", figures->max_work_seconds, ONE_RANK, "the greatest total");
}

static void fill_routine(cell *row, const void *item) {
  const change *each = item;
  cell *name = PUT_TEXT(row, "name", each->name, "its name", "Routine", NAME_FLAGS);
  if (has_components(row->model) && each->component)
    spell_as(name, format_text("%s: %s", each->component, each->name));
  PUT_TEXT(row, "component", each->component, "its component");
  put_change(row, each, put_routine_measure);
  PUT_SECONDS(row, NULL, each->max_work_seconds, ONE_RANK, "the change in the greatest total",
              "Busiest rank", IN_SUMMARY | WITH_SIGN);
  spell_as(PUT_TEXT(row, NULL, NULL, "the samples before and after", "Samples", IN_SUMMARY),
           format_text("%s -> %s", human_count(each->runs[BEFORE].samples).text,
                       human_count(each->runs[AFTER].samples).text));
}

static double weigh_routine(const void *model, const void *item) {
  const change *each = item;
  (void)model;
  return each->runs[BEFORE].samples + each->runs[AFTER].samples >= FEWEST_TELLING_SAMPLES;
}

static void put_site_measure(cell *row, const void *item) {
  const site_profile *site = or_blank(((const measure *)item)->site);
  const code_place *place = or_blank(site->place);
  put_function_measure(row, item);
  PUT_TEXT(row, "file", place->file, "the full path of the source");
  PUT_INTEGER(row, "line", place->line ? (double)place->line : NAN, "the line in it");
  PUT_TEXT(row, "caller", place->routine, "the routine; unlike the report's, never an offset");
  PUT_TEXT(row, "location", place->label, "the place as the text report spells it");
  cell *frames =
      PUT_LIST(row, "frames", CALLER_SEPARATOR, "the locations of the call and its callers");
  PUT_TEXT(frames, NULL, place->label, NULL);
  for (size_t i = 0; i < site->callers.count; i++)
    PUT_TEXT(frames, NULL, site->callers.items[i]->label, NULL);
}

static char *site_phrase(const change *each) {
  const site_profile *before = each->runs[BEFORE].site, *after = each->runs[AFTER].site;
  const site_profile *site = after ? after : before;
  if (!site) return NULL;
  bool moved = before && strcmp(before->place->position, site->place->position) != 0;
  char *label = call_label(site->place, site->callers);
  char *text = format_text("%s at %s%s%s", each->name, label, moved ? ", was " : "",
                           moved ? before->place->position : "");
  free(label);
  return text;
}

static void fill_site(cell *row, const void *item) {
  const change *each = item;
  spell_as(PUT_TEXT(row, "function", each->name, "the MPI function", "Call site", NAME_FLAGS),
           site_phrase(each));
  put_change(row, each, put_site_measure);
  put_call_counts(row, each);
}

static const data_table *const tables[] = {
    TABLE("runs", NULL, "The two runs. These fields stand at the top level.", SHAPE_TOP,
          .fill = fill_whole),
    TABLE("regions", NULL, "The change in each region's self time, largest first.",
          ROWS_OF(comparison, regions), fill_region, .weight = weigh_alike),
    TABLE("routines", NULL,
          "The change in each routine's own time, largest first, if both runs were sampled.",
          ROWS_OF(comparison, routines), fill_routine, .weight = weigh_routine),
    TABLE("calls", NULL, "The change in each MPI function, from all bindings.",
          ROWS_OF(comparison, functions), fill_function, .weight = weigh_alike),
    TABLE("sites", NULL, "The change at each call site.", ROWS_OF(comparison, sites), fill_site,
          .weight = weigh_alike),
    TABLE("components", NULL, "The change in each component's busy time.",
          ROWS_OF(comparison, components), fill_component, has_components, weigh_alike,
          .leads = true),
    TABLE("warnings", NULL, "What either run lacks, and how their programs or settings differ.",
          VALUES_OF(comparison, warnings), put_warning),
    NULL,
};

document comparison_document(const comparison *result) { return (document){tables, result, NULL}; }
