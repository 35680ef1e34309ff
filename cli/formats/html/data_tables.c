#if HAVE_JANSSON

#include "cli/formats/html/data.h"
#include "cli/read/excerpt.h"

/* Only the costliest sites show their source. */
enum { MOST_EXCERPTS = 300 };

json_t *page_regions(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->regions) {
    json_t *row =
        json_pack("{so so si si si si sb}", "name", json_text(each->name), "parent",
                  each->parent == NO_ID ? json_null() : json_integer(each->parent), "component",
                  (int)each->component, "ranks", each->ranks, "min_rank", each->min_rank,
                  "max_rank", each->max_rank, "throttled", each->throttled);
    json_object_set_new(row, "calls", page_count(each->calls));
    json_object_set_new(row, "seconds", json_figure(each->seconds));
    json_object_set_new(row, "mean_self_seconds", json_figure(each->mean_self_seconds));
    json_object_set_new(row, "mpi_share", json_figure(each->mpi_share));
    json_object_set_new(row, "mean_seconds", json_figure(each->mean_seconds));
    json_object_set_new(row, "min_seconds", json_figure(each->min_seconds));
    json_object_set_new(row, "max_seconds", json_figure(each->max_seconds));
    json_array_append_new(rows, row);
  }
  return rows;
}

static json_t *totals_of(const char *function, function_kind kind, const call_totals *total) {
  return json_pack("{so so so so so so}", "function", json_text(function), "share",
                   json_figure(total->share), "calls", page_count(total->calls), "seconds",
                   kind == FUNCTION_LOCAL ? json_null() : json_figure(total->seconds), "bytes_sent",
                   page_count(total->bytes_sent), "bytes_received",
                   page_count(total->bytes_received));
}

json_t *page_functions(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->calls) {
    json_t *row = totals_of(each->function, each->kind, &each->total);
    json_object_set_new(row, "binding", json_text(binding_name(each->binding)));
    json_array_append_new(rows, row);
  }
  return rows;
}

/* A place's label, and those of its callers. */
static json_t *path_of(const code_place *place, caller_list callers) {
  json_t *labels = json_array();
  if (place) json_array_append_new(labels, json_text(place->label));
  for (size_t i = 0; i < callers.count; i++)
    json_array_append_new(labels, json_text(callers.items[i]->label));
  return labels;
}

static json_t *source_of(const profile *model, const code_place *place) {
  excerpt lines = excerpt_around(model->source, place);
  if (!lines.text) return json_null();
  json_t *source = json_pack("{so si si sb so}", "file", json_text(place->file), "line",
                             place->line, "first_line", lines.first_line, "edited", lines.edited,
                             "text", json_text(lines.text));
  free(lines.text);
  return source;
}

json_t *page_sites(const profile *model, bool with_source) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->sites) {
    json_t *row = totals_of(each->function, each->kind, &each->total);
    json_object_set_new(row, "place", path_of(each->place, each->callers));
    json_object_set_new(row, "ranks", json_integer(each->ranks));
    json_object_set_new(row, "max_seconds", json_figure(each->max_seconds));
    json_object_set_new(row, "max_rank", json_integer(each->max_rank));
    if (with_source && json_array_size(rows) < MOST_EXCERPTS)
      json_object_set_new(row, "source", source_of(model, each->place));
    json_array_append_new(rows, row);
  }
  return rows;
}

json_t *page_waits(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->waits) {
    json_t *row = json_pack("{ss so so so so}", "kind", each->kind, "function",
                            json_text(each->function), "calls", page_count(each->count), "seconds",
                            json_figure(each->seconds), "region", json_text(each->region));
    json_object_set_new(row, "component", page_component_name(model, each->component));
    json_object_set_new(row, "place", path_of(each->place, each->callers));
    json_object_set_new(row, "cause_rank", json_integer(each->cause_rank));
    json_object_set_new(row, "cause_function", json_text(each->cause_function));
    json_object_set_new(row, "cause_seconds", json_figure(each->cause_seconds));
    json_object_set_new(row, "cause_place", path_of(each->cause_place, each->cause_callers));
    json_array_append_new(rows, row);
  }
  return rows;
}

json_t *page_critical_path(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->critical_path) {
    json_t *row =
        json_pack("{so sb so so}", "function", json_text(each->function), "in_mpi", each->in_mpi,
                  "seconds", json_figure(each->seconds), "region", json_text(each->region));
    json_object_set_new(row, "share", json_figure(each->share));
    json_object_set_new(row, "component", page_component_name(model, each->component));
    json_object_set_new(row, "place", path_of(each->place, each->callers));
    json_array_append_new(rows, row);
  }
  return rows;
}

#endif
