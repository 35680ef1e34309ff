/* The tree of timers. */
#include <float.h>

#include "cli/tables/report/tables.h"

static void put_tree_name(cell *row, const region_profile *region) {
  cell *names = PUT_LIST(row, NULL, REGION_SEPARATOR, "its component and path", "Region",
                         IN_SUMMARY | TO_RIGHT | NAMES_ROW | AS_TREE);
  for (size_t i = 0; i < region->path.count; i++) {
    bool labelled = i == 0 && is_coupled(row->model);
    bool marked = i == region->depth && region->throttled;
    cell *name = PUT_TEXT(names, NULL, region->path.items[i], NULL);
    if (labelled || marked)
      spell_as(name, format_text(
                         "%s%s%s%s", labelled ? component_name(row->model, region->component) : "",
                         labelled ? ": " : "", name->text, marked ? " (switched off)" : ""));
  }
}

static void fill_region(cell *row, const void *item) {
  const region_profile *region = item;
  put_path(row, region->path);
  put_tree_name(row, region);
  PUT_TEXT(row, "name", region->name, "the last name of the path");
  PUT_TEXT(row, "component", component_name(row->model, region->component), "its component");
  PUT_COUNT(row, "ranks", region->ranks, PLAIN,
            "the ranks that entered it, which its means are over", "Ranks");
  PUT_COUNT(row, "calls", region->calls, SUM, "its passes, on all threads", "Calls", IN_SUMMARY);
  PUT_SECONDS(row, "seconds", region->seconds, SUM, "its time, on each rank's slowest thread");
  PUT_SECONDS(row, "self_seconds", region->self_seconds, SUM,
              "its time outside the regions within it");
  PUT_SECONDS(row, "mpi_seconds", region->mpi_seconds, SUM,
              "its MPI time, with that of the regions within it");
  PUT_SECONDS(row, "mean_seconds", region->mean_seconds, MEAN, "its time", "Per rank",
              IN_SUMMARY | TO_LEFT);
  PUT_SECONDS(row, NULL, region->mean_run_seconds, MEAN,
              "the part of that between `MPI_Init` and `MPI_Finalize`", "In run",
              IN_SUMMARY | TO_LEFT | shown_if(((const profile *)row->model)->run.regions_overhang));
  PUT_SECONDS(row, NULL, region->mean_self_seconds, MEAN, "its time outside the regions within it",
              "Self", IN_SUMMARY | TO_LEFT);
  PUT_SECONDS(row, NULL, region->mean_work_seconds, MEAN, "the part of that outside MPI", "Own",
              IN_SUMMARY | TO_LEFT);
  PUT_SECONDS(row, NULL, region->mean_mpi_seconds, MEAN,
              "its MPI time, with that of the regions within it", "In MPI", IN_SUMMARY | TO_LEFT);
  PUT_SECONDS(row, "min_seconds", region->min_seconds, ONE_RANK, "the least total", "Least",
              TO_LEFT);
  PUT_RANK(row, "min_rank", region->min_rank, "the rank with the least", "on rank", TO_LEFT);
  PUT_SECONDS(row, "max_seconds", region->max_seconds, ONE_RANK, "the greatest total", "Most",
              IN_SUMMARY | TO_LEFT);
  PUT_RANK(row, "max_rank", region->max_rank, "the rank with the most", "on rank",
           IN_SUMMARY | TO_LEFT);
  PUT_FLAG(row, "throttled", region->throttled,
           "it switched its timer off, so its figures are too low");
  PUT_SECONDS(row, "own_seconds", region->work_seconds, SUM,
              "its time outside both MPI and the regions within it");
  put_counters(row, RECORD_REGION, region->counters);
  PUT_SECONDS(row, "run_seconds", region->run_seconds, SUM,
              "the part of `seconds` within the run, which shares and findings go by");
}

/* No region outweighs its parent, so a summary is still a tree. */
static double weigh_region(const void *whole, const void *item) {
  const profile *model = whole;
  const region_profile *region = item;
  if (model->components.items[region->component].server) return 0;
  double weight = fmax(region->mean_seconds, DBL_MIN);
  return region->depth ? fmin(weight, weigh_region(model, &model->regions.items[region->parent]))
                       : weight;
}

DEFINE_TABLE(regions, "Regions", "A row for each path of regions in a component, depth first.",
             ROWS_OF(profile, regions), fill_region, .weight = weigh_region, .needs_room = true);
