/* The formats of `mpitap export`, and what they share. Each streams, and holds no list of events.
 */
#ifndef MPITAP_CLI_FORMATS_EXPORT_H
#define MPITAP_CLI_FORMATS_EXPORT_H

#include <stdio.h>

#include "cli/trace/align.h"
#include "cli/trace/merge.h"

typedef struct export_choice {
  timeline *line;
  rank_list ranks; /* empty: all */
  trace_time from, to;
  struct progress *bar;
} export_choice;

static inline trace_time export_end(const export_choice *choice) {
  return choice->to < choice->line->end ? choice->to : choice->line->end;
}

typedef enum export_format {
  FORMAT_PERFETTO,
  FORMAT_OTF2,
  FORMAT_TEXT,
  FORMAT_FOLDED,
  FORMAT_NONE
} export_format;

/* Writes a timeline to `output`, or for NULL to its usual place. False after a message. */
bool export_write(export_choice *choice, export_format format, const char *output);

/* These two stop early once `out` has an error. */
void export_text(const export_choice *choice, FILE *out);
/* Needs FEATURE_PROTOBUF_C. Returns the size of what it wrote. */
uint64_t export_perfetto(const export_choice *choice, FILE *out);

/* Needs FEATURE_OTF2. Writes `directory`/`name`.otf2 and the files that go with it. */
bool export_otf2(const export_choice *choice, const char *directory, const char *name);

/* What to tell the user of a Perfetto trace of this size, or NULL if the viewer can load it. The
 * caller frees. */
char *perfetto_size_advice(const export_choice *choice, uint64_t bytes);

/* ---- For the formats ---- */

/* Gets each event up to the end of the window. `shown` is the event cut to the window, or NULL if
 * it lies outside. Regions that cross an edge are entered and left there, with `event` NULL.
 * Returns false to stop. */
typedef bool event_sink(void *context, const trace_event *event, const trace_event *shown);

/* Goes through the events of `ranks`, which may be fewer than the choice's. */
void export_walk(const export_choice *choice, const rank_list *ranks, event_sink *sink,
                 void *context);

#endif
