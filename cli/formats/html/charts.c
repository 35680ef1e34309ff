#if HAVE_JANSSON

#include <math.h>
#include <string.h>

#include "cli/analyse/bins.h"
#include "cli/formats/html/charts.h"
#include "cli/support/text.h"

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

json_t *chart_regions(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->regions) {
    json_t *row = json_pack("{so so si si si si}", "name", json_text(each->name), "parent",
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

static json_t *bin_of(const rank_bin *bin) {
  return json_pack("{si si si so}", "first", bin->first, "last", bin->last, "count", bin->count,
                   "component", json_text(bin->component));
}

static json_t *extreme_of(const rank_profile *rank) {
  return json_pack("{si so so}", "rank", rank->rank, "host", json_text(rank->host), "seconds",
                   json_figure(rank->outside_seconds));
}

json_t *chart_ranks(const profile *model) {
  time_bins bins = bin_rank_times(model, RANK_BINS);
  json_t *rows = json_array();
  VECTOR_EACH (bin, bins) {
    json_t *row = bin_of(&bin->ranks);
    json_object_set_new(row, "computing", json_figure(bin->computing));
    json_object_set_new(row, "waiting", json_figure(bin->waiting));
    json_object_set_new(row, "communicating", json_figure(bin->communicating));
    json_object_set_new(row, "most", extreme_of(bin->most));
    json_object_set_new(row, "least", extreme_of(bin->least));
    json_array_append_new(rows, row);
  }
  free(bins.items);
  return rows;
}

json_t *chart_peers(const profile *model) {
  if (!model->peers.count) return json_null();
  traffic_map map = bin_traffic(model, PEER_BINS);
  json_t *bins = json_array(), *cells = json_array();
  VECTOR_EACH (bin, map.bins) json_array_append_new(bins, bin_of(bin));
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

/* One field of a row's cells, as a letter for each: '(' for none, to 'Z' in 50 steps for all. */
static json_t *letters_of(const overview_cell *cells, size_t count, size_t field_offset) {
  char *letters = allocate(count + 1, 1);
  for (size_t i = 0; i < count; i++) {
    float share = *(const float *)((const char *)&cells[i] + field_offset);
    letters[i] = (char)('(' + lroundf(50 * fminf(1, fmaxf(0, share))));
  }
  json_t *text = json_string(letters);
  free(letters);
  return text;
}

static json_t *timeline_row(const profile *model, size_t index) {
  const trace_overview *overview = &model->trace.overview;
  const overview_row *ranks = &overview->rows[index];
  size_t count = overview->column_count;
  const overview_cell *cells = &overview->cells[index * count];
  const char *component =
      ranks->component == NO_ID ? "(several)" : model->components.items[ranks->component].name;
  json_t *row = bin_of(&(rank_bin){ranks->first_rank, ranks->last_rank, ranks->ranks, component});
  json_object_set_new(row, "computing",
                      letters_of(cells, count, offsetof(overview_cell, computing)));
  json_object_set_new(row, "waiting", letters_of(cells, count, offsetof(overview_cell, waiting)));
  json_object_set_new(row, "communicating",
                      letters_of(cells, count, offsetof(overview_cell, communicating)));
  if (ranks->ranks > 1)
    json_object_set_new(row, "busiest",
                        letters_of(cells, count, offsetof(overview_cell, most_computing)));
  return row;
}

json_t *chart_timeline(const profile *model) {
  const trace_overview *overview = &model->trace.overview;
  if (!overview->row_count || !(overview->to > overview->from)) return json_null();
  json_t *rows = json_array();
  for (size_t row = 0; row < overview->row_count; row++)
    json_array_append_new(rows, timeline_row(model, row));
  char *run = text_for_shell(model->run.path);
  char *command = format_text("mpitap export %s --format perfetto", run);
  json_t *timeline = json_pack("{so so si so so}", "from", json_figure(overview->from), "to",
                               json_figure(overview->to), "slices", (int)overview->column_count,
                               "rows", rows, "export", json_text(command));
  free(command);
  free(run);
  return timeline;
}

#endif
