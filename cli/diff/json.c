#include "cli/diff/print.h"

#if HAVE_JANSSON

#include "cli/print/json.h"

enum { DIFF_SCHEMA = 1 };

/* Adds to `object` what only this kind of row has in one run. */
typedef void measure_fields(json_t *object, const measure *figures);

static void component_fields(json_t *object, const measure *figures) {
  json_object_set_new(object, "ranks", json_integer(figures->ranks));
  json_object_set_new(object, "mpi_seconds", json_figure(figures->mpi_seconds));
  json_object_set_new(object, "total_seconds", json_figure(figures->total_seconds));
}

static void call_fields(json_t *object, const measure *figures) {
  json_object_set_new(object, "calls", json_figure(figures->calls));
}

static void region_fields(json_t *object, const measure *figures) {
  component_fields(object, figures);
  call_fields(object, figures);
  json_object_set_new(object, "max_seconds", json_figure(figures->max_seconds));
  json_object_set_new(object, "max_work_seconds", json_figure(figures->max_work_seconds));
}

static void site_fields(json_t *object, const measure *figures) {
  const code_place *place = figures->site->place;
  json_t *labels = json_pack("[o]", json_text(place->label));
  VECTOR_EACH (caller, figures->site->callers)
    json_array_append_new(labels, json_text((*caller)->label));
  call_fields(object, figures);
  json_object_set_new(object, "file", json_text(place->file));
  json_object_set_new(object, "line", place->line ? json_integer(place->line) : json_null());
  json_object_set_new(object, "caller", json_text(place->routine));
  json_object_set_new(object, "frames", labels);
}

static json_t *measure_of(const measure *figures, measure_fields *add_fields) {
  if (!figures->present) return json_null();
  json_t *object = json_pack("{so}", "seconds", json_figure(figures->seconds));
  add_fields(object, figures);
  return object;
}

static json_t *rows_of(const change_list *changes, const char *name_key,
                       measure_fields *add_fields) {
  json_t *rows = json_array();
  VECTOR_EACH (each, *changes) {
    json_t *row = json_pack("{so}", name_key, json_text(each->name));
    if (each->component) {
      json_t *path = json_array();
      VECTOR_EACH (name, each->path) json_array_append_new(path, json_text(*name));
      json_object_set_new(row, "path", path);
      json_object_set_new(row, "component", json_text(each->component));
    }
    json_object_set_new(row, "change_seconds", json_figure(each->seconds));
    json_object_set_new(row, "change", json_figure(each->share));
    json_object_set_new(row, "before", measure_of(&each->runs[BEFORE], add_fields));
    json_object_set_new(row, "after", measure_of(&each->runs[AFTER], add_fields));
    json_array_append_new(rows, row);
  }
  return rows;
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
