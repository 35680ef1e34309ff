/* Cuts the stream of events to a window of time. */
#include "cli/formats/export.h"

typedef struct thread_regions {
  const trace_thread *thread;
  VECTOR(uint32_t) open;
  size_t shown; /* how many of those the sink has been told of */
} thread_regions;

typedef struct walk {
  const export_choice *choice;
  event_sink *sink;
  void *context;
} walk;

static void tell_edge(const walk *pass, const thread_regions *regions, event_kind kind,
                      size_t depth, trace_time time) {
  trace_event edge = {kind, regions->thread, time, time, .region = regions->open.items[depth]};
  pass->sink(pass->context, NULL, &edge);
}

static void show_open_regions(const walk *pass, thread_regions *regions) {
  for (; regions->shown < regions->open.count; regions->shown++)
    tell_edge(pass, regions, EVENT_ENTER, regions->shown, pass->choice->from);
}

static bool take_event(const walk *pass, thread_regions *regions, const trace_event *event) {
  const export_choice *choice = pass->choice;
  bool inside = event->left >= choice->from;
  regions->thread = event->thread;
  if (inside) show_open_regions(pass, regions);
  if (event->kind == EVENT_ENTER) *VECTOR_ADD(regions->open) = event->region;
  if (event->kind == EVENT_LEAVE) regions->open.count--;
  if (!inside) return pass->sink(pass->context, event, NULL);

  regions->shown = regions->open.count;
  trace_event shown = *event;
  if (shown.entered < choice->from) shown.entered = choice->from;
  if (shown.left > choice->to) shown.left = choice->to;
  return pass->sink(pass->context, event, &shown);
}

void export_walk(const export_choice *choice, const rank_list *ranks, event_sink *sink,
                 void *context) {
  walk pass = {choice, sink, context};
  merge *stream = merge_start(choice->line, ranks, choice->bar);
  VECTOR(thread_regions) threads = {0}; /* from `first_thread` on */
  size_t first_thread = 0;
  const trace_process *first =
      ranks->count ? timeline_process(choice->line, ranks->items[0].first) : NULL;
  if (first) first_thread = first->threads[0].id;

  bool failed = false;
  for (const trace_event *event; (event = merge_next(stream)) && event->entered <= choice->to;) {
    size_t index = event->thread->id - first_thread;
    while (threads.count <= index) *VECTOR_ADD(threads) = (thread_regions){0};
    failed = !take_event(&pass, &threads.items[index], event);
    if (failed) break;
  }
  VECTOR_EACH (regions, threads) {
    if (!failed) show_open_regions(&pass, regions);
    while (!failed && regions->shown > 0)
      tell_edge(&pass, regions, EVENT_LEAVE, --regions->shown, choice->to);
    free(regions->open.items);
  }
  free(threads.items);
  merge_end(stream);
}
