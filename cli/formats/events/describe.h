/* The words for what a call did, which the formats of `mpitap export` share. */
#ifndef MPITAP_CLI_FORMATS_EVENTS_DESCRIBE_H
#define MPITAP_CLI_FORMATS_EVENTS_DESCRIBE_H

#include "cli/trace/decode.h"

/* "send", "receive", ...; NULL for a detail that only serves the matching. */
const char *detail_name(const trace_detail *detail);

/* Of EVENT_OWN, EVENT_PAUSE or EVENT_RESUME. */
const char *recorder_event_name(event_kind kind);

typedef struct detail_field {
  const char *name;
  int64_t value;
  const char *word; /* if not NULL, it stands for the value: "any" */
} detail_field;

enum { MOST_DETAIL_FIELDS = 3 };

/* What there is to say of a detail that has a name. Returns how many fields it set. */
size_t detail_fields(const trace_detail *detail, detail_field fields[MOST_DETAIL_FIELDS]);

/* By id, and each valid UTF-8 on one line. A site is "halo.c:12". A communicator without a name has
 * one made from its number. */
typedef struct export_labels {
  text_list sites, regions, communicators;
} export_labels;

export_labels labels_create(const timeline *line);
void labels_free(export_labels *labels);

#endif
