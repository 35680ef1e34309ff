#if HAVE_JANSSON

#include "cli/formats/html/timeline.h"

#include <inttypes.h>

#include "cli/formats/html/charts.h"
#include "cli/support/text.h"
#include "cli/trace/timeline.h"

/* A timeline with few rows spends its cells on time, so that it zooms further. */
enum { MOST_ROWS = 160, MOST_SLICES = 16000, MOST_CELLS = MOST_ROWS * 2000 };
enum { MOST_CALLS = 2000000 }; /* beyond that, Perfetto is the better viewer */

/* Of the page's limit. The first two leave most of it for the rest. */
enum { BYTES_A_ROW = 4000, BYTES_A_CELL = 32, BYTES_A_CALL = 16 };

static size_t at_most(size_t value, size_t most) { return value < most ? value : most; }

void timeline_ask(profile_options *asked, size_t page_limit) {
  asked->overview_rows = at_most(page_limit / BYTES_A_ROW, MOST_ROWS);
  asked->overview_columns = MOST_SLICES;
  asked->overview_cells = at_most(page_limit / BYTES_A_CELL, MOST_CELLS);
  asked->kept_calls = at_most(page_limit / BYTES_A_CALL, MOST_CALLS);
}

json_t *timeline_moment(moment when) {
  if (moment_length(&when) <= 0) return json_null();
  return json_pack("{sI sI si si}", "from", (json_int_t)when.from, "to", (json_int_t)when.to,
                   "rank", when.rank, "cause", when.cause_rank);
}

/* ---- The overview ---- */

static time_span span_of(const trace_overview *overview) {
  return (time_span){llround(1e9 * overview->from), llround(1e9 * overview->to)};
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
  json_t *row =
      chart_bin(&(rank_bin){ranks->first_rank, ranks->last_rank, ranks->ranks, component});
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

/* With the run's whole path, it works from any directory. */
static json_t *export_command(const profile *model) {
  char *path = realpath(model->run.path, NULL);
  char *word = text_for_shell(path ? path : model->run.path);
  char *command = format_text("mpitap export %s --format perfetto", word);
  json_t *text = json_text(command);
  FREE_ALL(command, word, path);
  return text;
}

json_t *timeline_overview(const profile *model) {
  const trace_overview *overview = &model->trace.overview;
  if (!overview->row_count || !(overview->to > overview->from)) return json_null();
  json_t *rows = json_array();
  for (size_t row = 0; row < overview->row_count; row++)
    json_array_append_new(rows, timeline_row(model, row));
  time_span whole = span_of(overview);
  return json_pack("{sI sI si so so}", "from", (json_int_t)whole.from, "to", (json_int_t)whole.to,
                   "slices", (int)overview->column_count, "rows", rows, "export",
                   export_command(model));
}

/* ---- Single calls ---- */

/* Calls and their kinds are texts of numbers, which the page reads only when it needs them. Its
 * lane.js names the numbers. */
typedef struct call_writer {
  const timeline *line;
  hash_table *kinds; /* all that is said of a call but its times, which many calls have in common */
  json_t *sites;     /* by id, those that are used */
} call_writer;

static void add_site(call_writer *writer, uint32_t id) {
  char key[16];
  snprintf(key, sizeof key, "%" PRIu32, id);
  if (id == NO_ID || json_object_get(writer->sites, key)) return;
  const trace_site *site = writer->line->sites.items[id];
  char *label = call_label(site->places[0], (caller_list){site->places + 1, site->place_count - 1});
  json_object_set_new(writer->sites, key,
                      json_pack("[oo]", json_text(site->function), json_text(label)));
  free(label);
}

static uint32_t kind_of(call_writer *writer, const kept_call *call) {
  const call_flow *sent = &call->traffic.sent, *received = &call->traffic.received;
  const int64_t numbers[] = {
      (int32_t)call->site, call->cause_rank,         call->cause_site,   (int64_t)call->polls,
      call->unfinished,    (int64_t)sent->bytes,     sent->messages,     sent->peer,
      sent->tag,           (int64_t)received->bytes, received->messages, received->peer,
      received->tag};
  uint32_t known = table_count(writer->kinds);
  uint32_t kind = table_intern(writer->kinds, numbers, sizeof numbers);
  if (kind < known) return kind;
  add_site(writer, call->site);
  if (call->cause_rank >= 0) add_site(writer, call->cause_site);
  return kind;
}

static json_t *json_of_builder(text_builder *builder) {
  char *text = text_end(builder);
  json_t *value = json_string(text);
  free(text);
  return value;
}

static json_t *kinds_of(const call_writer *writer) {
  json_t *kinds = json_array();
  for (uint32_t kind = 0; kind < table_count(writer->kinds); kind++) {
    size_t size;
    const int64_t *numbers = table_key(writer->kinds, kind, &size);
    text_builder text;
    FILE *out = text_begin(&text);
    for (size_t i = 0; i < size / sizeof *numbers; i++)
      fprintf(out, "%s%" PRId64, i ? "," : "", numbers[i]);
    json_array_append_new(kinds, json_of_builder(&text));
  }
  return kinds;
}

static int by_rank_and_time(const void *a, const void *b) {
  const kept_call *left = *(const kept_call *const *)a, *right = *(const kept_call *const *)b;
  if (left->rank != right->rank) return COMPARE(left->rank, right->rank);
  return left->entered != right->entered ? COMPARE(left->entered, right->entered)
                                         : COMPARE(left->left, right->left);
}

static json_t *lanes_of(call_writer *writer, const profile *model, size_t count) {
  const kept_calls *kept = &model->trace.kept;
  VECTOR(const kept_call *) calls = {0};
  for (size_t i = 0; i < count; i++) *VECTOR_ADD(calls) = &kept->calls.items[i];
  VECTOR_SORT(calls, by_rank_and_time);
  json_t *lanes = json_array();
  size_t next = 0;
  VECTOR_EACH (rank, kept->ranks) {
    text_builder text;
    FILE *out = text_begin(&text);
    const kept_call *before = NULL;
    for (; next < count && calls.items[next]->rank == *rank; before = calls.items[next++]) {
      const kept_call *call = calls.items[next];
      fprintf(out, "%s%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRIu32, before ? "," : "",
              call->entered - (before ? before->left : 0), call->left - call->entered, call->waited,
              kind_of(writer, call));
    }
    const char *component = component_name(model, profile_rank(model, *rank)->component);
    json_t *lane = chart_bin(&(rank_bin){*rank, *rank, 1, component});
    json_object_set_new(lane, "calls", json_of_builder(&text));
    json_array_append_new(lanes, lane);
  }
  free((void *)calls.items);
  return lanes;
}

json_t *timeline_calls(const profile *model, size_t count) {
  const kept_calls *kept = &model->trace.kept;
  call_writer writer = {model->trace.timeline, table_create(0), json_object()};
  json_t *lanes = lanes_of(&writer, model, count), *kinds = kinds_of(&writer);
  table_destroy(writer.kinds);
  json_t *stretches = json_array();
  time_spans spans = kept_stretches(kept, count, span_of(&model->trace.overview));
  VECTOR_EACH (span, spans)
    json_array_append_new(stretches, json_pack("{sI sI}", "from", (json_int_t)span->from, "to",
                                               (json_int_t)span->to));
  free(spans.items);
  return json_pack("{so so so so}", "lanes", lanes, "kinds", kinds, "sites", writer.sites,
                   "stretches", stretches);
}

#endif
