#if HAVE_JANSSON

#include <string.h>

#include "cli/analyse/core_maps.h"
#include "cli/analyse/stack_tree.h"
#include "cli/formats/html/charts.h"

json_t *chart_components(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->components) {
    json_array_append_new(
        rows, json_pack("{so si so so}", "name", json_text(each->name), "ranks", each->load.ranks,
                        "width", json_figure(each->load.mean_seconds), "mpi_share",
                        json_figure(each->load.mpi_share)));
  }
  return rows;
}

static bool comes_next(const rank_in_component *place) {
  return place[1].component == place->component && place[1].rank == place->rank + 1 &&
         place[1].component_rank == place->component_rank + 1;
}

json_t *chart_stretches(const profile *model) {
  json_t *rows = json_array();
  if (model->components.count < 2) return rows;
  const rank_in_component *first = model->component_map->places.items,
                          *final = first + model->component_map->places.count - 1;
  VECTOR_EACH (last, model->component_map->places) {
    if (last < final && comes_next(last)) continue;
    json_array_append_new(rows, json_pack("[iiii]", first->rank, last->rank, (int)first->component,
                                          first->component_rank));
    first = last + 1;
  }
  return rows;
}

static int widest_first(const void *a, const void *b) {
  return COMPARE(*(const double *)b, *(const double *)a);
}

/* At most `most` boxes of a flame graph are wider than this. Frees the widths. */
static double too_narrow(double *widths, size_t count, size_t most) {
  if (count > most) qsort(widths, count, sizeof *widths, widest_first);
  double width = count > most ? widths[most] : -INFINITY;
  free(widths);
  return width;
}

json_t *chart_regions(const profile *model, size_t most_boxes) {
  double *widths = allocate(model->regions.count, sizeof *widths);
  for (size_t i = 0; i < model->regions.count; i++)
    widths[i] = model->regions.items[i].component_mean_seconds;
  double narrow = too_narrow(widths, model->regions.count, most_boxes);
  json_t *rows = json_array();
  VECTOR_EACH (each, model->regions) {
    if (each->component_mean_seconds <= narrow) continue;
    json_t *row = json_pack("{si so so si si si si}", "id", (int)(each - model->regions.items),
                            "name", json_text(each->name), "parent",
                            each->parent == NO_ID ? json_null() : json_integer(each->parent),
                            "component", (int)each->component, "ranks", each->ranks, "min_rank",
                            each->min_rank, "max_rank", each->max_rank);
    json_object_set_new(row, "calls", json_count(each->calls));
    json_object_set_new(row, "width", json_figure(each->component_mean_seconds));
    json_object_set_new(row, "spread", json_figure(each->spread));
    json_object_set_new(row, "mpi_share", json_figure(each->mpi_share));
    json_object_set_new(row, "mean_seconds", json_figure(each->mean_seconds));
    json_object_set_new(row, "min_seconds", json_figure(each->min_seconds));
    json_object_set_new(row, "max_seconds", json_figure(each->max_seconds));
    json_array_append_new(rows, row);
  }
  return rows;
}

json_t *chart_stacks(const profile *model, size_t most_boxes) {
  stack_tree tree = stack_tree_of(model);
  double *widths = allocate(tree.count, sizeof *widths);
  for (size_t i = 0; i < tree.count; i++) widths[i] = tree.items[i].seconds;
  double narrow = too_narrow(widths, tree.count, most_boxes);
  json_t *rows = json_array();
  VECTOR_EACH (node, tree) {
    if (node->parent != NO_ID && node->seconds <= narrow) continue;
    json_array_append_new(
        rows, json_pack("{si so si so so so so so}", "id", (int)(node - tree.items), "parent",
                        node->parent == NO_ID ? json_null() : json_integer(node->parent),
                        "component", (int)node->component, "name", json_text(node->name), "width",
                        json_figure(node->seconds), "own", json_figure(node->own_seconds), "share",
                        json_figure(node->share), "samples", json_count(node->samples)));
  }
  free(tree.items);
  return rows;
}

json_t *chart_bin(const rank_bin *bin) {
  return json_pack("{si si si so}", "first", bin->first, "last", bin->last, "count", bin->count,
                   "component", json_text(bin->component));
}

static json_t *extreme_of(const rank_profile *rank) {
  return json_pack("{si so so}", "rank", rank->rank, "host", json_text(rank->host), "seconds",
                   json_figure(rank->outside_seconds));
}

json_t *chart_ranks(const profile *model, size_t most_bins) {
  time_bins bins = bin_rank_times(model, most_bins);
  json_t *rows = json_array();
  VECTOR_EACH (bin, bins) {
    json_t *row = chart_bin(&bin->ranks);
    json_object_set_new(row, "outside", json_figure(bin->outside));
    json_object_set_new(row, "computing", json_figure(bin->parts.computing));
    json_object_set_new(row, "queued", json_figure(bin->parts.queued));
    json_object_set_new(row, "blocked", json_figure(bin->parts.blocked));
    json_object_set_new(row, "waiting", json_figure(bin->waiting));
    json_object_set_new(row, "communicating", json_figure(bin->communicating));
    json_object_set_new(row, "most", extreme_of(bin->most));
    json_object_set_new(row, "least", extreme_of(bin->least));
    json_array_append_new(rows, row);
  }
  free(bins.items);
  return rows;
}

static json_t *core_map_of(const core_map *map) {
  json_t *ranks = json_array(), *loads = json_array();
  VECTOR_EACH (rank, map->ranks) {
    const rank_usage *usage = &(*rank)->usage;
    json_array_append_new(
        ranks, json_pack("{si ss si so}", "rank", (*rank)->rank, "cpus", usage->cpu_list, "threads",
                         usage->busy_threads, "queued", json_figure(usage->queued_seconds)));
  }
  VECTOR_EACH (load, map->loads) json_array_append_new(loads, json_figure(*load));
  return json_pack("{so so so so}", "host", json_text(map->ranks.items[0]->host), "nodes",
                   json_count(map->nodes), "ranks", ranks, "loads", loads);
}

json_t *chart_cores(const profile *model, size_t most_maps) {
  core_maps maps = core_maps_of(model);
  size_t total = maps.count;
  json_t *rows = total ? json_array() : NULL;
  for (size_t i = 0; i < total && i < most_maps; i++)
    json_array_append_new(rows, core_map_of(&maps.items[i]));
  core_maps_free(&maps);
  return total ? json_pack("{so so}", "maps", rows, "total", json_count(total)) : json_null();
}

json_t *chart_peers(const profile *model, size_t most_bins) {
  if (!model->peers.count) return json_null();
  traffic_map map = bin_traffic(model, most_bins);
  json_t *bins = json_array(), *cells = json_array();
  VECTOR_EACH (bin, map.bins) json_array_append_new(bins, chart_bin(bin));
  for (size_t index = 0; index < map.bins.count * map.bins.count; index++) {
    const traffic *bytes = &map.cells[index].bytes, *messages = &map.cells[index].messages;
    if (!messages->total) continue;
    json_array_append_new(cells, json_pack("[i ooii ooii]", (int)index, json_count(bytes->total),
                                           json_count(bytes->most), bytes->from, bytes->to,
                                           json_count(messages->total), json_count(messages->most),
                                           messages->from, messages->to));
  }
  traffic_map_free(&map);
  return json_pack("{so so}", "bins", bins, "cells", cells);
}

static json_t *size_series(const profile *model, const char *function) {
  size_bin bins[SIZE_BINS] = {0};
  bin_sizes(model, function, bins);
  json_t *rows = json_array();
  for (int bin = 0; bin < SIZE_BINS; bin++) {
    if (!bins[bin].calls) continue;
    json_array_append_new(
        rows, json_pack("{si so so}", "bin", bin, "calls", json_count(bins[bin].calls), "seconds",
                        json_figure(bins[bin].seconds)));
  }
  return json_pack("{so so}", "function", json_text(function), "bins", rows);
}

json_t *chart_sizes(const profile *model) {
  json_t *series = json_array();
  if (model->sizes.count) json_array_append_new(series, size_series(model, NULL));
  VECTOR_EACH (size, model->sizes) {
    if (size == model->sizes.items || strcmp(size->function, size[-1].function) != 0)
      json_array_append_new(series, size_series(model, size->function));
  }
  return series;
}

#endif
