/* Runs of several sizes as one HTML file: page/scaling.html, with its data in it as JSON. */
#include "cli/formats/format.h"

#if HAVE_JANSSON
#include "cli/analyse/scaling/scaling.h"
#include "cli/formats/html/page.h"
#include "cli/formats/json.h"
#include "cli/tables/view.h"

enum { MOST_ROWS = 30, MOST_PLOTTED_PARTS = 5 };

/* A summary of the table, as rows of texts under their headings. */
static json_t *spelt_table(table_view *view) {
  json_t *columns = json_array(), *rows = json_array();
  for (size_t i = 0; i < view->columns.count; i++) {
    const column *about = &view_cell(view, i)->about;
    json_array_append_new(
        columns, json_pack("{so ss ss}", "heading", json_text(about->heading), "meaning",
                           about->meaning, "kind", is_number(about->unit) ? "number" : "text"));
  }
  for (size_t position = 0; position < view->count; position++) {
    json_t *texts = json_array();
    view_load(view, position);
    for (size_t i = 0; i < view->columns.count; i++) {
      char *text = view_spell(view, view_cell(view, i));
      json_array_append_new(texts, json_text(text));
      free(text);
    }
    json_array_append_new(rows, texts);
  }
  return json_pack("{ss ss ss so so so}", "name", view->table->name, "title", view->table->title,
                   "about", view->table->about, "total", json_count(view->total), "columns",
                   columns, "rows", rows);
}

static json_t *plotted_parts(const scaling *study) {
  json_t *series = json_array();
  for (size_t i = 0; i < study->parts.count && i < MOST_PLOTTED_PARTS; i++) {
    const scaling_part *part = &study->parts.items[i];
    json_t *values = json_array();
    for (size_t each = 0; each < study->runs.count; each++) {
      const part_time *time = &part->times[each];
      json_array_append_new(values, json_figure(isnan(time->seconds) ? NAN : time->judged_seconds));
    }
    json_array_append_new(series,
                          json_pack("{so so}", "name", json_text(part->label), "values", values));
  }
  return series;
}

static void print_html(FILE *out, const document *source, const print_options *options) {
  (void)options;
  json_t *data = json_object(), *tables = json_array();
  for (const data_table *const *part = source->tables; *part; part++) {
    table_view view;
    json_object_set_new(data, (*part)->name, json_table(source, *part));
    if (!view_open(&view, source, *part, MOST_ROWS)) continue;
    json_array_append_new(tables, spelt_table(&view));
    view_close(&view);
  }
  json_object_set_new(data, "tables", tables);
  json_object_set_new(data, "parts", plotted_parts(source->model));
  fputs(scaling_before_data, out);
  json_dump_callback(data, json_write_in_script, out, JSON_COMPACT | JSON_STYLE);
  fputs(scaling_after_data, out);
  json_decref(data);
}
#else
#define print_html NULL
#endif

const output_format scaling_html_format = {"html", print_html, .needs = FEATURE_JANSSON};
