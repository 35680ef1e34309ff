#include "cli/analyse/comparison.h"

#include <math.h>
#include <string.h>

#include "cli/analyse/likeness.h"
#include "cli/analyse/site_pairs.h"

/* The row with this key, which is added if it is new. `keys` numbers the rows. */
static change *row_for(change_list *rows, hash_table *keys, const void *key, size_t size) {
  uint32_t number = table_intern(keys, key, size);
  return number == rows->count ? VECTOR_ADD(*rows) : &rows->items[number];
}

/* One slow rank hardly moves a region's mean, but makes all the others wait somewhere else. Its own
 * change counts too, so that the cause comes before that effect. */
static double size_of(const change *row) {
  return fmax(fabs(row->seconds), fabs(row->max_work_seconds));
}

static int largest_first(const void *a, const void *b) {
  const change *one = a, *other = b;
  int order = COMPARE(one->outside_window, other->outside_window);
  if (!order) order = COMPARE(size_of(other), size_of(one));
  return order ? order : strcmp(one->name, other->name);
}

static void finish_rows(change_list *rows) {
  VECTOR_EACH (row, *rows) {
    row->seconds = row->runs[AFTER].seconds - row->runs[BEFORE].seconds;
    row->mpi_seconds = row->runs[AFTER].mpi_seconds - row->runs[BEFORE].mpi_seconds;
    row->max_work_seconds = row->runs[AFTER].max_work_seconds - row->runs[BEFORE].max_work_seconds;
    row->share = ratio(row->seconds, row->runs[BEFORE].seconds);
  }
  VECTOR_SORT(*rows, largest_first);
}

/* ---- Components ---- */

static const char *common_name(const comparison *result, int side, uint32_t index) {
  return component_name_in(result->runs[AFTER], result->runs[side], index);
}

static void add_components(comparison *result, int side, hash_table *keys) {
  const profile *model = result->runs[side];
  for (uint32_t index = 0; index < model->components.count; index++) {
    const component_profile *component = &model->components.items[index];
    const load_profile *load = &component->load;
    const char *name = common_name(result, side, index);
    change *row = row_for(&result->components, keys, name, strlen(name));
    row->name = name;
    row->runs[side] = (measure){
        .present = true,
        .ranks = load->ranks,
        .seconds = component->busy_seconds,
        .mpi_seconds = fmax(0, component->busy_seconds - load->mean_outside_seconds),
        .total_seconds = load->seconds / fmax(1, load->ranks),
    };
  }
}

/* ---- Regions ---- */

/* A region is known by its name and its parent's row, or else its component. */
static change *region_row(change_list *rows, hash_table *keys, uint32_t parent_row,
                          const char *component, const region_profile *region) {
  char *key = format_text("%u %zu %s%s", parent_row, strlen(component), component, region->name);
  change *row = row_for(rows, keys, key, strlen(key));
  free(key);
  row->name = region->name;
  row->component = component;
  row->path = region->path;
  return row;
}

static void add_regions(comparison *result, int side, hash_table *keys) {
  const profile *model = result->runs[side];
  change_list *rows = &result->regions;
  uint32_t *row_of = allocate(model->regions.count, sizeof *row_of);
  for (size_t index = 0; index < model->regions.count; index++) {
    const region_profile *region = &model->regions.items[index];
    uint32_t parent_row = region->parent == NO_ID ? NO_ID : row_of[region->parent];
    change *row =
        region_row(rows, keys, parent_row, common_name(result, side, region->component), region);
    row_of[index] = (uint32_t)(row - rows->items);
    double ranks = fmax(1, region->ranks);
    row->runs[side] = (measure){
        .present = true,
        .ranks = region->ranks,
        .calls = (double)region->calls / ranks,
        .seconds = region->mean_self_seconds,
        .mpi_seconds = region->mean_mpi_seconds,
        .total_seconds = region->mean_seconds,
        .max_seconds = region->max_seconds,
        .max_work_seconds = region->max_work_seconds,
    };
    if (parent_row == NO_ID) continue;
    measure *parent = &rows->items[parent_row].runs[side];
    parent->mpi_seconds =
        fmax(0, parent->mpi_seconds - region->mpi_seconds / fmax(1, parent->ranks));
  }
  free(row_of);
}

/* ---- Routines ---- */

/* Two builds may differ in their files and paths, so a routine is known by its name alone. */
static void add_routines(comparison *result, int side, hash_table *keys) {
  VECTOR_EACH (routine, result->runs[side]->sampled.routines) {
    if (!routine->samples) continue;
    const char *component = common_name(result, side, routine->component);
    char *key = format_text("%zu %s%s", strlen(component), component, routine->name);
    change *row = row_for(&result->routines, keys, key, strlen(key));
    free(key);
    row->name = routine->name;
    row->component = component;
    measure *sum = &row->runs[side];
    sum->present = true;
    sum->samples += routine->samples;
    sum->seconds += routine->mean_seconds;
    sum->max_work_seconds = fmax(sum->max_work_seconds, routine->max_seconds);
  }
}

/* ---- Functions and sites ---- */

static void add_calls(measure *sum, const profile *model, const call_totals *total) {
  double ranks = fmax(1, (double)model->ranks.count);
  sum->present = true;
  sum->calls += (double)total->calls / ranks;
  sum->seconds += total->seconds / ranks;
}

static void add_functions(comparison *result, int side, hash_table *keys) {
  VECTOR_EACH (each, result->runs[side]->calls) {
    change *row = row_for(&result->functions, keys, each->function, strlen(each->function));
    row->name = each->function;
    row->outside_window = !in_window(each->kind);
    add_calls(&row->runs[side], result->runs[side], &each->total);
  }
}

static void add_sites(comparison *result) {
  site_pairs pairs = pair_sites(result->runs[BEFORE], result->runs[AFTER]);
  VECTOR_EACH (pair, pairs) {
    change *row = VECTOR_ADD(result->sites);
    for (int side = BEFORE; side <= AFTER; side++) {
      const site_profile *site = side == BEFORE ? pair->before : pair->after;
      if (!site) continue;
      row->name = site->function;
      row->outside_window = !in_window(site->kind);
      row->runs[side].site = site;
      add_calls(&row->runs[side], result->runs[side], &site->total);
    }
  }
  free(pairs.items);
}

/* ---- The whole ---- */

static void add_warnings(comparison *result) {
  static const char *const names[] = {"first run", "second run"};
  result->programs_differ = warn_of_differences(&result->warnings, result->runs[BEFORE],
                                                names[BEFORE], result->runs[AFTER], names[AFTER]);
  for (int side = BEFORE; side <= AFTER; side++)
    warn_of_gaps(&result->warnings, result->runs[side], names[side]);
}

static void compare_wholes(comparison *result) {
  const profile *before = result->runs[BEFORE], *after = result->runs[AFTER];
  result->seconds = after->run.seconds - before->run.seconds;
  result->share = ratio(result->seconds, before->run.seconds);
  result->speedup = ratio(before->run.seconds, after->run.seconds);
  result->efficiency = result->speedup * ratio(before->run.ranks, after->run.ranks);
  result->outside_seconds = after->load.mean_outside_seconds - before->load.mean_outside_seconds;
  result->mpi_seconds = ratio(after->load.mpi_seconds, after->load.ranks) -
                        ratio(before->load.mpi_seconds, before->load.ranks);
}

static void add_both(comparison *result, void (*add)(comparison *, int side, hash_table *keys)) {
  hash_table *keys = table_create(0);
  add(result, BEFORE, keys);
  add(result, AFTER, keys);
  table_destroy(keys);
}

comparison compare_profiles(const profile *before, const profile *after) {
  comparison result = {.runs = {before, after}};
  compare_wholes(&result);
  add_both(&result, add_components);
  add_both(&result, add_regions);
  add_both(&result, add_functions);
  if (before->sampled.ranks && after->sampled.ranks) add_both(&result, add_routines);
  add_sites(&result);
  finish_rows(&result.components);
  finish_rows(&result.regions);
  finish_rows(&result.functions);
  finish_rows(&result.sites);
  finish_rows(&result.routines);
  add_warnings(&result);
  return result;
}

void comparison_free(comparison *result) {
  text_list_free(&result->warnings);
  FREE_ALL(result->regions.items, result->functions.items, result->sites.items,
           result->routines.items, result->components.items);
}
