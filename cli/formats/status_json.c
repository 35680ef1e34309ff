#include "cli/formats/status.h"

#if HAVE_JANSSON

#include "cli/analyse/status/describe.h"
#include "cli/formats/json.h"

enum { SCHEMA = 1 };

static void set(json_t *object, const char *name, json_t *value) {
  if (json_object_set_new_nocheck(object, name, value) != 0) out_of_memory();
}

static json_t *natural(int value) { return value >= 0 ? json_integer(value) : json_null(); }

static json_t *json_ranks(const rank_list *ranks) {
  char *text = rank_list_text(ranks, 0);
  json_t *value = json_text(text);
  free(text);
  return value;
}

static json_t *with_site(json_t *row, const char *function, const code_place *place) {
  set(row, "function", json_text(function));
  set(row, "file", json_text(place ? place->file : NULL));
  set(row, "line", place && place->line ? json_integer(place->line) : json_null());
  set(row, "position", json_text(place ? place->position : NULL));
  return row;
}

static void add_envelope(json_t *row, const envelope *with) {
  set(row, "peer", natural(with->peer));
  set(row, "tag", natural(with->tag));
  if (with->peer == RANK_ANY) set(row, "any_peer", json_true());
  if (with->tag == TAG_ANY) set(row, "any_tag", json_true());
  set(row, "communicator", json_text(with->communicator));
}

static json_t *request_row(const operation_status *request) {
  static const char *const kinds[] = {"other", "send", "receive", "collective", "other"};
  json_t *row = with_site(json_object(), request->function, request->place);
  set(row, "kind", json_string(kinds[request->kind]));
  add_envelope(row, &request->with);
  return row;
}

static json_t *with_thread(json_t *row, const rank_status *rank, const thread_status *thread) {
  bool inside = thread->doing != OUTSIDE_MPI;
  with_site(row, inside ? thread->function : NULL, inside ? thread->place : NULL);
  json_t *requests = json_array();
  const envelope *with = &thread->with;
  VECTOR_EACH (request, rank->operations) {
    if (!thread_awaits(thread, request)) continue;
    json_array_append_new(requests, request_row(request));
    with =
        json_array_size(requests) == 1 && thread->doing == IN_CALL ? &request->with : &thread->with;
  }
  add_envelope(row, with);
  if (thread->doing == IN_CALL && thread->kind == FUNCTION_SENDRECV) {
    set(row, "receive_peer", natural(thread->receive_peer));
    set(row, "receive_tag", natural(thread->receive_tag));
  }
  set(row, "seconds", json_figure(thread->seconds));
  set(row, "region", json_text(thread->region));
  set(row, "polling", json_boolean(thread->doing == POLLING));
  set(row, "last_call",
      !inside && thread->function ? with_site(json_object(), thread->function, thread->place)
                                  : json_null());
  set(row, "requests", requests);
  return row;
}

static json_t *rank_row(const job_status *job, const rank_status *rank) {
  json_t *row = json_object(), *others = json_array();
  set(row, "rank", json_integer(rank->rank));
  set(row, "state", json_string(rank_state_name(rank->state)));
  set(row, "state_certain", json_boolean(rank->state_certain));
  if (rank->state == RANK_ABORTED) set(row, "abort_code", json_integer(rank->abort_code));
  set(row, "host", json_text(rank->host));
  set(row, "component", json_text(roster_component_name(job->roster, rank->rank)));
  const roster_place *place = roster_find(job->roster, rank->rank);
  set(row, "component_rank", natural(place ? place->component_rank : -1));
  set(row, "recording", json_boolean(!rank->recording_off));
  with_thread(row, rank, rank->threads.items);
  for (size_t i = 1; i < rank->threads.count; i++) {
    json_t *other = json_object();
    set(other, "thread", json_integer(rank->threads.items[i].number));
    json_array_append_new(others, with_thread(other, rank, &rank->threads.items[i]));
  }
  set(row, "threads", others);
  return row;
}

static json_t *mismatched_row(const mismatched_rank *entry) {
  return json_pack("{si so}", "rank", entry->rank, "function", json_text(entry->function));
}

static json_t *diagnosis_row(const diagnosis *entry) {
  return json_pack("{ss sb so so}", "kind", entry->kind, "certain", entry->certain, "ranks",
                   json_ranks(&entry->ranks), "text", json_text(entry->text));
}

static json_t *node_row(const node_status *node) {
  return json_pack("{so so sb sb so}", "host", json_text(node->host), "ranks",
                   json_ranks(&node->ranks), "running", node->running, "buffered", node->buffered,
                   "age_seconds", json_figure(node->data_age));
}

/* Rows are written one by one, so that a large job is never in memory as JSON. */
typedef struct writer {
  FILE *out;
  size_t rows;
} writer;

static void print_value(FILE *out, json_t *value) {
  char *text = json_dumps(value, JSON_STYLE);
  if (!text) out_of_memory();
  fputs(text, out);
  free(text);
  json_decref(value);
}

static void print_row(writer *list, json_t *row) {
  fputs(list->rows++ ? ",\n    " : "\n    ", list->out);
  print_value(list->out, row);
}

/* Ends the list, and begins the next if there is one. */
static void next_list(writer *list, const char *name) {
  fputs(list->rows ? "\n  ]" : "]", list->out);
  if (name) fprintf(list->out, ",\n  \"%s\": [", name);
  list->rows = 0;
}

void print_status_json(FILE *out, const job_status *job, const rank_list *only) {
  fprintf(out, "{\n  \"schema\": %d,\n  \"run\": ", SCHEMA);
  print_value(out, json_pack("{so si so}", "id", json_text(job->source->id), "ranks",
                             job->world_size, "missing_ranks", json_ranks(&job->missing)));
  fputs(",\n  \"ranks\": [", out);
  writer list = {out, 0};
  VECTOR_EACH (rank, job->ranks) {
    if (!only || rank_list_contains(only, rank->rank)) print_row(&list, rank_row(job, rank));
  }
  next_list(&list, "deadlock");
  VECTOR_EACH (rank, job->deadlock) print_row(&list, json_integer(*rank));
  next_list(&list, "mismatched");
  VECTOR_EACH (entry, job->mismatched) print_row(&list, mismatched_row(entry));
  next_list(&list, "diagnoses");
  VECTOR_EACH (entry, job->diagnoses) print_row(&list, diagnosis_row(entry));
  next_list(&list, "nodes");
  VECTOR_EACH (node, job->nodes) print_row(&list, node_row(node));
  next_list(&list, "warnings");
  VECTOR_EACH (warning, job->warnings) print_row(&list, json_text(*warning));
  next_list(&list, NULL);
  fputs("\n}\n", out);
}

#endif
