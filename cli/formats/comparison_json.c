#include "cli/formats/comparison.h"

#if HAVE_JANSSON

#include "cli/formats/json.h"

enum { DIFF_SCHEMA = 1 };

/* Adds what only this kind of row has in one run. */
typedef void measure_fields(cell *row, const measure *figures);

static void component_fields(cell *row, const measure *figures) {
  put_number(row, "ranks", figures->ranks);
  put_figure(row, "mpi_seconds", figures->mpi_seconds);
  put_figure(row, "total_seconds", figures->total_seconds);
}

static void call_fields(cell *row, const measure *figures) {
  put_figure(row, "calls", figures->calls);
}

static void region_fields(cell *row, const measure *figures) {
  component_fields(row, figures);
  call_fields(row, figures);
  put_figure(row, "max_seconds", figures->max_seconds);
  put_figure(row, "max_work_seconds", figures->max_work_seconds);
}

static void site_fields(cell *row, const measure *figures) {
  const site_profile *site = figures->site;
  call_fields(row, figures);
  put_text(row, "file", site->place->file);
  put_number(row, "line", site->place->line ? site->place->line : -1);
  put_text(row, "caller", site->place->routine); /* unlike the report's, never an offset */
  put_text(row, "location", site->place->label);
  cell *frames = put(row, "frames", CELL_LIST);
  put_text(frames, NULL, site->place->label);
  for (size_t i = 0; i < site->callers.count; i++)
    put_text(frames, NULL, site->callers.items[i]->label);
}

static void put_measure(cell *row, const char *name, const measure *figures,
                        measure_fields *add_fields) {
  if (!figures->present) {
    put_text(row, name, NULL);
    return;
  }
  cell *group = put(row, name, CELL_GROUP);
  put_figure(group, "seconds", figures->seconds);
  add_fields(group, figures);
}

static json_t *rows_of(const change_list *changes, const char *name_key,
                       measure_fields *add_fields) {
  cell rows = {.type = CELL_LIST};
  VECTOR_EACH (each, *changes) {
    cell *row = put(&rows, NULL, CELL_GROUP);
    put_text(row, name_key, each->name);
    if (each->component) {
      put_path(row, each->path);
      put_text(row, "component", each->component);
    }
    put_figure(row, "change_seconds", each->seconds);
    put_figure(row, "change", each->share);
    put_measure(row, "before", &each->runs[BEFORE], add_fields);
    put_measure(row, "after", &each->runs[AFTER], add_fields);
  }
  json_t *list = json_cell(&rows);
  cell_free(&rows);
  return list;
}

void print_comparison_json(FILE *out, const comparison *result) {
  json_t *whole = json_pack("{si}", "schema", DIFF_SCHEMA), *warnings = json_array();
  VECTOR_EACH (text, result->warnings) json_array_append_new(warnings, json_text(*text));
  json_object_set_new(whole, "before", json_report_member(result->runs[BEFORE], "run"));
  json_object_set_new(whole, "after", json_report_member(result->runs[AFTER], "run"));
  json_object_set_new(whole, "change_seconds", json_figure(result->seconds));
  json_object_set_new(whole, "change", json_figure(result->share));
  json_object_set_new(whole, "speedup", json_figure(result->speedup));
  json_object_set_new(whole, "efficiency", json_figure(result->efficiency));
  json_object_set_new(whole, "regions", rows_of(&result->regions, "name", region_fields));
  json_object_set_new(whole, "calls", rows_of(&result->functions, "function", call_fields));
  json_object_set_new(whole, "sites", rows_of(&result->sites, "function", site_fields));
  json_object_set_new(whole, "components", rows_of(&result->components, "name", component_fields));
  json_object_set_new(whole, "warnings", warnings);
  json_dumpf(whole, out, JSON_STYLE | JSON_INDENT(1));
  fputc('\n', out);
  json_decref(whole);
}

#else

void print_comparison_json(FILE *out, const comparison *result) { (void)out, (void)result; }

#endif
