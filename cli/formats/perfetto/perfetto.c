/* A track for each thread, grouped by component, with a slice for each call and region and an arrow
 * for each matched message. A call is written once its messages are matched, so packets are not
 * quite in the order of time; the viewer sorts them. */
#include <string.h>

#include "cli/formats/export.h"

#if HAVE_PROTOBUF_C
#include "cli/formats/events/describe.h"
#include "cli/formats/perfetto/packets.h"
#include "cli/trace/match.h"

#define SLICE_BEGIN PERFETTO__TRACK_EVENT__TYPE__TYPE_SLICE_BEGIN
#define SLICE_END PERFETTO__TRACK_EVENT__TYPE__TYPE_SLICE_END
#define INSTANT PERFETTO__TRACK_EVENT__TYPE__TYPE_INSTANT

typedef Perfetto__DebugAnnotation annotation;
typedef VECTOR(uint64_t) flow_list;

/* A call on its way to the file. */
typedef struct slice {
  bool shown, unfinished;
  trace_time begin, end, polling;
  uint64_t polls;
  VECTOR(trace_detail) details; /* those with a name */
  /* The viewer points an arrow at whichever slice began later. So the arrows to a call that began
   * before the send did end at an instant within it: `awaited`. */
  flow_list sent, found, awaited;
} slice;

typedef struct perfetto_export {
  const timeline *line;
  packet_writer writer;
  matcher *matching;
  trace_time *latest; /* by thread */
  uint64_t flows;
  export_labels labels;
  /* Room for the annotations of one event. */
  VECTOR(annotation) annotations;
  VECTOR(annotation *) lists;
} perfetto_export;

/* ---- Annotations ---- */

static void reserve_annotations(perfetto_export *trace, size_t count) {
  trace->annotations.count = trace->lists.count = 0;
  VECTOR_RESERVE(trace->annotations, count);
  VECTOR_RESERVE(trace->lists, count);
}

/* Those that are added one after another make a list, which starts at list_end as it was then. */
static annotation **list_end(const perfetto_export *trace) {
  return trace->lists.items + trace->lists.count;
}

static annotation *annotate(perfetto_export *trace, const char *key) {
  annotation *added = *VECTOR_ADD(trace->lists) = VECTOR_ADD(trace->annotations);
  *added = (annotation)PERFETTO__DEBUG_ANNOTATION__INIT;
  added->has_name_iid = key != NULL;
  if (key) added->name_iid = packets_intern(&trace->writer, INTERNED_KEY, key);
  return added;
}

static void annotate_number(perfetto_export *trace, const char *key, int64_t value) {
  annotation *added = annotate(trace, key);
  added->has_int_value = true;
  added->int_value = value;
}

static void annotate_word(perfetto_export *trace, const char *key, const char *word) {
  uint64_t value = packets_intern(&trace->writer, INTERNED_VALUE, word);
  annotation *added = annotate(trace, key);
  added->has_string_value_iid = true;
  added->string_value_iid = value;
}

static void annotate_detail(perfetto_export *trace, const trace_detail *detail) {
  annotate_word(trace, "action", detail_name(detail));
  detail_field fields[MOST_DETAIL_FIELDS];
  for (size_t index = 0, count = detail_fields(detail, fields); index < count; index++) {
    if (fields[index].word)
      annotate_word(trace, fields[index].name, fields[index].word);
    else
      annotate_number(trace, fields[index].name, fields[index].value);
  }
  if (detail->membership)
    annotate_word(trace, "comm",
                  trace->labels.communicators.items[detail->membership->communicator->id]);
}

static void annotate_each(perfetto_export *trace, annotation *array, const slice *call) {
  array->array_values = list_end(trace);
  array->n_array_values = call->details.count;
  for (size_t index = 0; index < call->details.count; index++) annotate(trace, NULL);
  for (size_t index = 0; index < call->details.count; index++) {
    annotation *entry = array->array_values[index];
    entry->dict_entries = list_end(trace);
    annotate_detail(trace, &call->details.items[index]);
    entry->n_dict_entries = (size_t)(list_end(trace) - entry->dict_entries);
  }
}

static void annotate_call(perfetto_export *trace, Perfetto__TrackEvent *event,
                          const trace_site *site, const slice *call) {
  reserve_annotations(trace, 5 + call->details.count * (3 + MOST_DETAIL_FIELDS));
  event->debug_annotations = list_end(trace);
  annotate_word(trace, "source", trace->labels.sites.items[site->id]);
  if (call->polls) annotate_number(trace, "failed_polls", (int64_t)call->polls);
  if (call->polls) annotate_number(trace, "polling_ns", call->polling);
  if (call->unfinished) annotate_number(trace, "unfinished", 1);
  if (call->details.count == 1) annotate_detail(trace, call->details.items);
  annotation *array = call->details.count > 1 ? annotate(trace, "messages") : NULL;
  event->n_debug_annotations = trace->lists.count;
  if (array) annotate_each(trace, array, call);
}

/* ---- Events ---- */

static uint64_t track_of(const trace_thread *thread) { return 1 + (uint64_t)thread->id; }

/* The viewer keeps the file's order for equal times, and a call may be written late. */
static trace_time next_time(perfetto_export *trace, const trace_thread *thread, trace_time time) {
  trace_time *latest = &trace->latest[thread->id];
  return *latest = time > *latest ? time : *latest + 1;
}

static void write_named(perfetto_export *trace, const trace_thread *thread, trace_time time,
                        Perfetto__TrackEvent__Type type, const char *category, const char *name,
                        Perfetto__TrackEvent event) {
  uint64_t category_number = packets_intern(&trace->writer, INTERNED_CATEGORY, category);
  event.n_category_iids = 1;
  event.category_iids = &category_number;
  event.has_name_iid = true;
  event.name_iid = packets_intern(&trace->writer, INTERNED_NAME, name);
  packets_write_event(&trace->writer, track_of(thread), time, type, &event);
}

static void write_end(perfetto_export *trace, const trace_thread *thread, trace_time time) {
  Perfetto__TrackEvent event = PERFETTO__TRACK_EVENT__INIT;
  packets_write_event(&trace->writer, track_of(thread), time, SLICE_END, &event);
}

static void write_call(perfetto_export *trace, const trace_thread *thread, const trace_site *site,
                       const slice *call) {
  Perfetto__TrackEvent begin = PERFETTO__TRACK_EVENT__INIT, arrival = PERFETTO__TRACK_EVENT__INIT;
  annotate_call(trace, &begin, site, call);
  begin.n_flow_ids = call->sent.count;
  begin.flow_ids = call->sent.items;
  begin.n_terminating_flow_ids = call->found.count;
  begin.terminating_flow_ids = call->found.items;
  write_named(trace, thread, call->begin, SLICE_BEGIN, "mpi", site->function, begin);
  arrival.n_terminating_flow_ids = call->awaited.count;
  arrival.terminating_flow_ids = call->awaited.items;
  if (call->awaited.count)
    write_named(trace, thread, call->end, INSTANT, "message", "arrival", arrival);
  write_end(trace, thread, call->end);
}

static void write_other(perfetto_export *trace, const trace_event *event) {
  const trace_thread *thread = event->thread;
  const Perfetto__TrackEvent plain = PERFETTO__TRACK_EVENT__INIT;
  trace_time time = next_time(trace, thread, event->entered);
  if (event->kind == EVENT_ENTER) {
    const char *name = trace->line->regions.items[event->region].name;
    write_named(trace, thread, time, SLICE_BEGIN, "region", name, plain);
  } else if (event->kind == EVENT_LEAVE) {
    write_end(trace, thread, time);
  } else if (event->kind == EVENT_MARK) {
    write_named(trace, thread, time, INSTANT, "mark", event->mark, plain);
  } else if (event->kind == EVENT_OWN) {
    write_named(trace, thread, time, SLICE_BEGIN, "mpitap", recorder_event_name(event->kind),
                plain);
    write_end(trace, thread, next_time(trace, thread, event->left));
  } else if (event->kind == EVENT_PAUSE || event->kind == EVENT_RESUME) {
    write_named(trace, thread, time, INSTANT, "mpitap", recorder_event_name(event->kind), plain);
  }
}

static slice *slice_of(held_call *call) { return (slice *)call->note; }

static void fill_slice(perfetto_export *trace, slice *call, const trace_event *shown) {
  call->details.count = call->sent.count = call->found.count = call->awaited.count = 0;
  call->shown = shown;
  if (!shown) return;
  call->begin = next_time(trace, shown->thread, shown->entered);
  call->end = next_time(trace, shown->thread, shown->left);
  call->polls = shown->kind == EVENT_POLLS ? shown->polls : 0;
  call->polling = shown->polling;
  call->unfinished = shown->unfinished;
  for (size_t index = 0; index < shown->detail_count; index++) {
    if (detail_name(&shown->details[index])) *VECTOR_ADD(call->details) = shown->details[index];
  }
}

static void free_slice(void *note) {
  slice *call = note;
  FREE_ALL(call->details.items, call->sent.items, call->found.items, call->awaited.items);
}

static void add_arrow(void *context, const transfer *send, const transfer *receive) {
  perfetto_export *trace = context;
  slice *from = slice_of(send->started), *to = slice_of(receive->finished);
  if (!from->shown || !to->shown || to->end <= from->begin) return;
  flow_list *arrows = to->begin > from->begin ? &to->found : &to->awaited;
  *VECTOR_ADD(from->sent) = ++trace->flows;
  *VECTOR_ADD(*arrows) = trace->flows;
}

static void write_released(void *context, held_call *call) {
  if (slice_of(call)->shown) write_call(context, call->thread, call->site, slice_of(call));
}

static bool take_event(void *context, const trace_event *event, const trace_event *shown) {
  perfetto_export *trace = context;
  held_call *call = NULL;
  if (event && (event->kind == EVENT_CALL || event->kind == EVENT_POLLS)) {
    call = matcher_hold(trace->matching, event);
    fill_slice(trace, slice_of(call), shown);
  } else if (shown && shown->kind != EVENT_QUIET) {
    write_other(trace, shown);
  }
  if (event) matcher_feed(trace->matching, event, call);
  return !ferror(trace->writer.out);
}

/* ---- The whole ---- */

static void write_tracks(perfetto_export *trace, const rank_list *ranks) {
  hash_table *components = table_create(0);
  VECTOR_EACH (thread, trace->line->threads) {
    const trace_process *process = thread->process;
    if (!ranks_select(ranks, process->rank)) continue;
    const char *component = component_name_of_rank(trace->line->component_map, process->rank);
    uint32_t known = table_count(components);
    uint32_t number = table_intern(components, component, strlen(component));
    uint64_t parent = 1 + trace->line->threads.count + number;
    if (number == known) packets_write_track(&trace->writer, parent, 0, component);
    char *name = thread->is_main
                     ? format_text("rank %d", process->rank)
                     : format_text("rank %d thread %u", process->rank, thread->view->number);
    packets_write_track(&trace->writer, track_of(thread), parent, name);
    free(name);
  }
  table_destroy(components);
}

uint64_t export_perfetto(const export_choice *choice, FILE *out) {
  const timeline *line = choice->line;
  perfetto_export trace = {line, packets_start(out),
                           .latest = allocate(line->threads.count, sizeof(trace_time)),
                           .labels = labels_create(line)};
  write_tracks(&trace, &choice->ranks);
  trace.matching = matcher_start(
      line, &choice->ranks,
      (match_observer){&trace, sizeof(slice), .message = add_arrow, .released = write_released});
  export_walk(choice, &choice->ranks, take_event, &trace);
  matcher_end(trace.matching, free_slice);

  packets_end(&trace.writer);
  labels_free(&trace.labels);
  FREE_ALL(trace.latest, trace.annotations.items, trace.lists.items);
  return trace.writer.written;
}
#endif
