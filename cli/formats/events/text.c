/* One line for each call, region edge and mark, in the order of their starts. */
#include <inttypes.h>

#include "cli/formats/events/describe.h"
#include "cli/formats/export.h"

typedef struct text_export {
  FILE *out;
  export_labels labels;
} text_export;

static void print_time(FILE *out, trace_time time) {
  fprintf(out, "%" PRId64 ".%09" PRId64 " ", time / 1000000000, time % 1000000000);
}

static void print_detail(const text_export *text, const trace_detail *detail) {
  if (detail->kind == DETAIL_DONE && detail->number == OUTCOME_CANCELLED)
    fputs(" cancelled", text->out);
  if (!detail_name(detail)) return;
  fprintf(text->out, " %s", detail_name(detail));
  detail_field fields[MOST_DETAIL_FIELDS];
  for (size_t index = 0, count = detail_fields(detail, fields); index < count; index++) {
    if (fields[index].word)
      fprintf(text->out, " %s=%s", fields[index].name, fields[index].word);
    else
      fprintf(text->out, " %s=%" PRId64, fields[index].name, fields[index].value);
  }
  if (detail->membership)
    fprintf(text->out, " comm=%s",
            text->labels.communicators.items[detail->membership->communicator->id]);
}

static void print_what(const text_export *text, const trace_event *event) {
  FILE *out = text->out;
  switch (event->kind) {
    case EVENT_CALL:
    case EVENT_POLLS:
      fprintf(out, "%s %s", event->site->function, text->labels.sites.items[event->site->id]);
      if (event->kind == EVENT_POLLS)
        fprintf(out, " failed_polls=%" PRIu64 " polling=%.9f", event->polls,
                time_seconds(event->polling));
      for (size_t index = 0; index < event->detail_count; index++)
        print_detail(text, &event->details[index]);
      if (event->unfinished) fputs(" unfinished", out);
      break;
    case EVENT_ENTER: fprintf(out, "enter %s", text->labels.regions.items[event->region]); break;
    case EVENT_LEAVE:
      fprintf(out, "%s %s", event->unfinished ? "left_open" : "leave",
              text->labels.regions.items[event->region]);
      break;
    case EVENT_MARK:
      fputs("mark ", out);
      text_print(out, event->mark);
      break;
    default: fputs(recorder_event_name(event->kind), out);
  }
}

/* A line has the true times of its call, even if that crosses an edge of the window. */
static bool print_event(void *context, const trace_event *event, const trace_event *shown) {
  const text_export *text = context;
  if (!event || !shown || event->kind == EVENT_QUIET || event->kind == EVENT_END) return true;
  print_time(text->out, event->entered);
  print_time(text->out, event->left - event->entered);
  fprintf(text->out, "rank=%d thread=%" PRIu32 " ", event->thread->process->rank,
          event->thread->view->number);
  print_what(text, event);
  fputc('\n', text->out);
  return !ferror(text->out);
}

void export_text(const export_choice *choice, FILE *out) {
  text_export text = {out, labels_create(choice->line)};
  export_walk(choice, &choice->ranks, print_event, &text);
  labels_free(&text.labels);
}
