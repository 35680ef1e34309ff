/* The report as one HTML file: the page of page/, with its data in it as JSON. Only that page reads
 * the data, so unlike the JSON format it may change. */
#include "cli/formats/format.h"

#if HAVE_JANSSON
#include "cli/formats/html/charts.h"
#include "cli/formats/html/page.h"
#include "cli/read/excerpt.h"
#include "cli/tables/report/tables.h"
#include "cli/tables/status.h"
#include "cli/tables/view.h"

enum {
  MOST_EXCERPTS = 300,  /* only the costliest sites show their source */
  MOST_RANK_ROWS = 1000 /* of a table that grows with the ranks */
};

static json_t *columns_of(const table_view *view) {
  json_t *columns = json_array();
  for (size_t i = 0; i < view->columns.count; i++) {
    const column *about = &view_cell(view, i)->about;
    json_array_append_new(
        columns, json_pack("{ss ss ss? ss sb sb}", "heading", about->heading, "meaning",
                           about->meaning, "scope", scope_words(about->scope), "kind",
                           is_number(about->unit) ? "number" : "text", "names_row",
                           about->flags & NAMES_ROW, "in_summary", about->flags & IN_SUMMARY));
  }
  return columns;
}

/* The texts are for showing, and the values for sorting. */
static json_t *row_of(table_view *view, size_t position) {
  size_t index = view_load(view, position);
  json_t *texts = json_array(), *values = json_array();
  for (size_t i = 0; i < view->columns.count; i++) {
    const cell *value = view_cell(view, i);
    char *text = view_spell(view, value);
    json_array_append_new(texts, json_text(text));
    json_array_append_new(values,
                          is_number(value->about.unit) && *text ? json_cell(value) : json_null());
    free(text);
  }
  return json_pack("{so so so}", "index", json_count(index), "texts", texts, "values", values);
}

static void add_table(json_t *tables, const document *source, const data_table *part,
                      size_t most_rows) {
  table_view view;
  if (!view_open(&view, source, part, most_rows)) return;
  json_t *rows = json_array();
  bool fits = !part->grows_with_ranks || view.count <= MOST_RANK_ROWS;
  for (size_t position = 0; fits && position < view.count; position++)
    json_array_append_new(rows, row_of(&view, position));
  json_array_append_new(
      tables, json_pack("{ss ss ss sb so so so}", "name", part->name, "title",
                        part->title ? part->title : part->name, "about", part->about, "single",
                        is_single(part), "total", json_count(view.total), "columns",
                        columns_of(&view), "rows", rows));
  view_close(&view);
}

/* For a job that did not finish: adds the table of its places, and gives its diagnoses. */
static json_t *add_places(json_t *tables, const profile *model) {
  json_t *diagnoses = json_array();
  if (model->run.ranks_in_state[RANK_FINISHED] == model->run.recorded_ranks) return diagnoses;
  job_status *job =
      status_build(model->source, &(status_options){.component_map = model->component_map});
  if (!job) return diagnoses;
  document status = status_document(job);
  add_table(tables, &status, &places_table, MOST_RANK_ROWS);
  VECTOR_EACH (each, job->diagnoses) json_array_append_new(diagnoses, json_text(each->text));
  status_destroy(job);
  return diagnoses;
}

/* By the index of the site. */
static json_t *excerpts_of(const profile *model) {
  json_t *sources = json_array();
  for (size_t i = 0; i < model->sites.count && i < MOST_EXCERPTS; i++) {
    const code_place *place = model->sites.items[i].place;
    excerpt lines = excerpt_around(model->source, place);
    json_array_append_new(
        sources, !lines.text ? json_null()
                             : json_pack("{so si si sb so}", "file", json_text(place->file), "line",
                                         place->line, "first_line", lines.first_line, "edited",
                                         lines.edited, "text", json_text(lines.text)));
    free(lines.text);
  }
  return sources;
}

/* The JSON format's `run`, with what the head of the page needs besides. */
static json_t *head_of(const document *source) {
  const profile *model = source->model;
  json_t *head = json_table(source, &run_table);
  for (rank_state state = RANK_RUNNING; state <= RANK_DIED; state++)
    json_object_set_new(head, rank_state_name(state),
                        json_integer(model->run.ranks_in_state[state]));
  json_object_set_new(head, "shown_ranks", json_count(model->ranks.count));
  json_object_set_new(head, "advice", json_text(model->run.advice));
  json_object_set_new(head, "reported_by", json_text(MPITAP_VERSION));
  json_object_set_new(head, "waiting_is_measured", json_boolean(model->trace.waiting_is_measured));
  return head;
}

/* JSON has a '<' only within strings, where its escape keeps a name from ending the script. */
static int write_escaped(const char *text, size_t size, void *out) {
  for (size_t i = 0; i < size; i++) {
    if (text[i] == '<')
      fputs("\\u003c", out);
    else
      putc(text[i], out);
  }
  return 0;
}

static void print_html(FILE *out, const document *source, const print_options *options) {
  const profile *model = source->model;
  json_t *data = json_object(), *tables = json_array();
  for (const data_table *const *part = source->tables; *part; part++)
    add_table(tables, source, *part, ALL_ROWS);
  json_object_set_new(data, "diagnoses", add_places(tables, model));
  json_object_set_new(data, "tables", tables);
  json_object_set_new(data, "run", head_of(source));
  json_object_set_new(data, "findings", json_table(source, &findings_table));
  json_object_set_new(data, "warnings", json_table(source, &warnings_table));
  json_object_set_new(data, "excerpts", options->no_source ? json_array() : excerpts_of(model));
  json_object_set_new(data, "components", chart_components(model));
  json_object_set_new(data, "stretches", chart_stretches(model));
  json_object_set_new(data, "regions", chart_regions(model));
  json_object_set_new(data, "ranks", chart_ranks(model));
  json_object_set_new(data, "peers", chart_peers(model));
  json_object_set_new(data, "sizes", chart_sizes(model));
  json_object_set_new(data, "timeline", chart_timeline(model));
  fputs(page_before_data, out);
  json_dump_callback(data, write_escaped, out, JSON_COMPACT | JSON_STYLE);
  fputs(page_after_data, out);
  json_decref(data);
}

static void ask_for_timeline(profile_options *options) {
  options->overview_rows = TIMELINE_ROWS;
  options->overview_columns = TIMELINE_SLICES;
  options->overview_cells = TIMELINE_CELLS;
}

const output_format html_format = {"html", print_html, FEATURE_JANSSON, ask_for_timeline};
#else
const output_format html_format = {"html", .needs = FEATURE_JANSSON};
#endif
