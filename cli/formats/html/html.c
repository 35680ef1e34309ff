/* The report as one HTML file: the page of page/, with its data in it as JSON. Only that page reads
 * the data, so unlike the JSON format it may change. */
#include "cli/formats/format.h"

#if HAVE_JANSSON
#include <string.h>

#include "cli/analyse/moments.h"
#include "cli/formats/html/charts.h"
#include "cli/formats/html/page.h"
#include "cli/formats/html/timeline.h"
#include "cli/read/excerpt.h"
#include "cli/support/message.h"
#include "cli/support/text.h"
#include "cli/support/units.h"
#include "cli/tables/report/tables.h"
#include "cli/tables/status.h"
#include "cli/tables/view.h"

enum {
  DEFAULT_PAGE_LIMIT = 10 << 20,
  MOST_EXCERPTS = 300,   /* only the costliest sites and lines show their source */
  MOST_RANK_ROWS = 1000, /* of a table that grows with the ranks */
  MOST_RANK_BINS = 320,
  MOST_PEER_BINS = 160,
  MOST_CORE_MAPS = 16,
  FEWEST_ROWS = 5,
  LEAST_ROW_BYTES = 60
};

/* The most that a page has of each thing that grows with the run. */
typedef struct page_detail {
  size_t rows; /* of a table, and boxes of a flame graph */
  size_t excerpts, rank_bins, peer_bins, core_maps;
} page_detail;

static const char *kind_of(column_unit unit) {
  return unit == UNIT_RANK ? "rank" : is_number(unit) ? "number" : "text";
}

static json_t *columns_of(const table_view *view) {
  json_t *columns = json_array();
  for (size_t i = 0; i < view->columns.count; i++) {
    const column *about = &view_cell(view, i)->about;
    json_array_append_new(
        columns,
        json_pack("{ss ss ss? ss sb sb}", "heading", about->heading, "meaning", about->meaning,
                  "scope", scope_words(about->scope), "kind", kind_of(about->unit), "names_row",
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
  json_t *row =
      json_pack("{so so so}", "index", json_count(index), "texts", texts, "values", values);
  moment worst = moment_of_row(view->source->model, view->table->name, index);
  if (moment_length(&worst)) json_object_set_new(row, "moment", timeline_moment(worst));
  return row;
}

static void add_table(json_t *tables, const document *source, const data_table *part,
                      size_t view_rows, size_t most_rows) {
  table_view view;
  if (!view_open(&view, source, part, view_rows)) return;
  json_t *rows = json_array();
  /* The first rows of a table of ranks would say nothing of the job. */
  if (part->grows_with_ranks && (view.count > most_rows || view.count > MOST_RANK_ROWS))
    most_rows = 0;
  for (size_t position = 0; position < view.count && position < most_rows; position++)
    json_array_append_new(rows, row_of(&view, position));
  json_array_append_new(
      tables, json_pack("{ss ss ss sb so so so}", "name", part->name, "title",
                        part->title ? part->title : part->name, "about", part->about, "single",
                        is_single(part), "total", json_count(view.total), "columns",
                        columns_of(&view), "rows", rows));
  view_close(&view);
}

/* For a job that did not finish: adds the table of its places. */
static void add_places(json_t *tables, const profile *model, size_t most_rows) {
  if (model->run.ranks_in_state[RANK_FINISHED] == model->run.recorded_ranks) return;
  job_status *job =
      status_build(model->source, &(status_options){.component_map = model->component_map});
  if (!job) return;
  document status = status_document(job);
  add_table(tables, &status, &places_table, MOST_RANK_ROWS, most_rows);
  status_destroy(job);
}

static json_t *findings_of(const document *source) {
  const profile *model = source->model;
  json_t *rows = json_table(source, &findings_table);
  for (size_t i = 0; i < model->findings.count; i++)
    json_object_set_new(json_array_get(rows, i), "moment",
                        timeline_moment(moment_of_finding(model, &model->findings.items[i])));
  return rows;
}

static json_t *excerpt_of(const profile *model, const code_place *place) {
  excerpt lines = excerpt_around(model->source, place);
  if (!lines.text) return json_null();
  json_t *source = json_pack("{so si si sb so}", "file", json_text(place->file), "line",
                             place->line, "first_line", lines.first_line, "edited", lines.edited,
                             "text", json_text(lines.text));
  free(lines.text);
  return source;
}

/* By the name of the table, and the index of the row. */
static json_t *excerpts_of(const profile *model, size_t most) {
  json_t *sites = json_array(), *lines = json_array();
  for (size_t i = 0; i < model->sites.count && i < most; i++)
    json_array_append_new(sites, excerpt_of(model, model->sites.items[i].place));
  for (size_t i = 0; i < model->sampled.lines.count && i < most; i++)
    json_array_append_new(lines, excerpt_of(model, model->sampled.lines.items[i].place));
  return json_pack("{so so}", "sites", sites, "lines", lines);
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

static char *text_of(const json_t *data) {
  text_builder text;
  json_dump_callback(data, json_write_in_script, text_begin(&text), JSON_COMPACT | JSON_STYLE);
  return text_end(&text);
}

static size_t page_size(const json_t *data) {
  char *text = text_of(data);
  size_t size = strlen(page_before_data) + strlen(text) + strlen(page_after_data);
  free(text);
  return size;
}

/* The rows of the first components, each of them whole. */
static json_t *first_steps(const document *source, size_t most_rows) {
  const profile *model = source->model;
  const step_profile *steps = model->course.steps.items;
  json_t *rows = json_table(source, &steps_table);
  size_t count = most_rows;
  while (count < model->course.steps.count && steps[count].component == steps[count - 1].component)
    count++;
  while (json_array_size(rows) > count) json_array_remove(rows, json_array_size(rows) - 1);
  return rows;
}

/* All but the single calls. */
static json_t *data_of(const document *source, page_detail most) {
  const profile *model = source->model;
  json_t *data = json_object(), *tables = json_array();
  for (const data_table *const *part = source->tables; *part; part++)
    add_table(tables, source, *part, ALL_ROWS, most.rows);
  add_places(tables, model, most.rows);
  json_object_set_new(data, "diagnoses", json_table(source, &diagnoses_table));
  json_object_set_new(data, "tables", tables);
  json_object_set_new(data, "run", head_of(source));
  json_object_set_new(data, "findings", findings_of(source));
  json_object_set_new(data, "warnings", json_table(source, &warnings_table));
  json_object_set_new(data, "excerpts", excerpts_of(model, most.excerpts));
  json_object_set_new(data, "components", chart_components(model));
  json_object_set_new(data, "stretches", chart_stretches(model));
  json_object_set_new(data, "regions", chart_regions(model, most.rows));
  json_object_set_new(data, "stacks", chart_stacks(model, most.rows));
  json_object_set_new(data, "ranks", chart_ranks(model, most.rank_bins));
  json_object_set_new(data, "peers", chart_peers(model, most.peer_bins));
  json_object_set_new(data, "cores", chart_cores(model, most.core_maps));
  json_object_set_new(data, "intervals", json_table(source, &intervals_table));
  json_object_set_new(data, "steps", first_steps(source, most.rows));
  json_object_set_new(data, "sizes", chart_sizes(model));
  json_object_set_new(data, "timeline", timeline_overview(model));
  return data;
}

/* Everything else shrinks along with the rows. */
static page_detail detail_for(size_t rows, const print_options *options) {
  return (page_detail){rows,
                       options->no_source ? 0 : (size_t)within((double)rows / 4, 0, MOST_EXCERPTS),
                       (size_t)within((double)rows / 2, 16, MOST_RANK_BINS),
                       (size_t)within(3 * sqrt((double)rows), 8, MOST_PEER_BINS),
                       (size_t)within((double)rows / 100, 1, MOST_CORE_MAPS)};
}

/* The most detail that fits in `room` bytes, or else the least that there is. */
static json_t *fitted_data(const document *source, const print_options *options, size_t room) {
  for (size_t rows = room / LEAST_ROW_BYTES;; rows = rows * 2 / 3) {
    json_t *data = data_of(source, detail_for(rows, options));
    if (rows <= FEWEST_ROWS || page_size(data) <= room) return data;
    json_decref(data);
  }
}

/* Fills the page with single calls. Each try aims a little below what the last one suggests. */
static void add_calls(json_t *data, const profile *model, size_t limit) {
  size_t base = page_size(data);
  for (size_t count = model->trace.kept.calls.count;;) {
    json_object_set_new(data, "calls", timeline_calls(model, count));
    size_t size = page_size(data);
    if (size <= limit || !count) return;
    double share = ((double)limit - (double)base) / (double)(size - base);
    count = (size_t)within(0.97 * share * (double)count, 0, (double)(count - 1));
  }
}

static size_t limit_of(const print_options *options) {
  return options->page_limit ? options->page_limit : DEFAULT_PAGE_LIMIT;
}

static char *compose_html(const document *source, const print_options *options) {
  const profile *model = source->model;
  size_t limit = limit_of(options);
  /* Single calls have a claim to a quarter of the page. */
  json_t *data = fitted_data(source, options, model->trace.ranks ? limit - limit / 4 : limit);
  if (model->trace.overview.row_count) add_calls(data, model, limit);
  char *text = text_of(data),
       *page = format_text("%s%s%s", page_before_data, text, page_after_data);
  json_decref(data);
  free(text);
  if (strlen(page) <= limit) return page;
  message("the smallest page of this run takes %s; raise --page-limit, or choose fewer --ranks",
          human_bytes((double)strlen(page)).text);
  free(page);
  return NULL;
}

static void ask_for_timeline(profile_options *asked, const print_options *options) {
  timeline_ask(asked, limit_of(options));
}

const output_format html_format = {"html", NULL, FEATURE_JANSSON, ask_for_timeline, compose_html};
#else
const output_format html_format = {"html", .needs = FEATURE_JANSSON};
#endif
