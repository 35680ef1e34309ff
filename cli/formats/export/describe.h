/* The words for what a call did, which the formats of `mpitap export` share. */
#ifndef MPITAP_CLI_FORMATS_EXPORT_DESCRIBE_H
#define MPITAP_CLI_FORMATS_EXPORT_DESCRIBE_H

#include "cli/trace/decode.h"

/* "send", "receive", ...; NULL for a detail that only serves the matching. */
const char *detail_name(const trace_detail *detail);

typedef enum field_kind {
  FIELD_PEER,
  FIELD_ROOT,
  FIELD_TAG,
  FIELD_BYTES,
  FIELD_BYTES_RECEIVED,
  FIELD_KINDS
} field_kind;

extern const char *const field_names[FIELD_KINDS];

typedef struct detail_field {
  field_kind kind;
  int64_t value;
  const char *word; /* if not NULL, it stands for the value: "any" */
} detail_field;

enum { MOST_DETAIL_FIELDS = 3 };

/* What there is to say of a detail that has a name. Returns how many fields it set. */
size_t detail_fields(const trace_detail *detail, detail_field fields[MOST_DETAIL_FIELDS]);

/* Its name, or else one made from its number. Valid UTF-8 on one line; the caller frees. */
char *communicator_label(const trace_communicator *communicator);

/* The same for a call site: "halo.c:12". */
char *site_label(const trace_site *site);

#endif
