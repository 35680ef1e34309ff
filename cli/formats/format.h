/* A format prints a document. Each is a file that defines NAME_format, and a name in the lists of
 * the commands that offer it. */
#ifndef MPITAP_CLI_FORMATS_FORMAT_H
#define MPITAP_CLI_FORMATS_FORMAT_H

#include <stdio.h>

#include "cli/analyse/profile.h"
#include "cli/support/feature.h"
#include "cli/tables/document.h"

/* The first of each list is the default. */
#define REPORT_FORMATS(X) X(report_text) X(json) X(csv) X(html)
#define STATUS_FORMATS(X) X(status_text) X(json)
#define COMPARISON_FORMATS(X) X(comparison_text) X(json)
#define SCALING_FORMATS(X) X(scaling_text) X(json) X(csv) X(scaling_html)

typedef struct print_options {
  bool all;          /* text: every row, and not a summary */
  bool no_source;    /* HTML: leave out the lines around call sites */
  const char *table; /* CSV: only the table of this name */
  size_t page_limit; /* HTML: the most bytes, or 0 for the default */
} print_options;

typedef struct output_format {
  const char *name;
  void (*print)(FILE *out, const document *source, const print_options *options);
  feature_id needs; /* if it can neither print nor compose, what this build lacks */
  /* Optional: asks for the parts of a profile that only this format shows. */
  void (*prepare)(profile_options *asked, const print_options *options);
  /* In place of `print`, for a format that can fail: the whole text, or NULL after a message. */
  char *(*compose)(const document *source, const print_options *options);
} output_format;

#define FORMAT_ADDRESS(name) &name##_format,
#define DECLARE_FORMAT(name) extern const output_format name##_format;
REPORT_FORMATS(DECLARE_FORMAT)
STATUS_FORMATS(DECLARE_FORMAT)
COMPARISON_FORMATS(DECLARE_FORMAT)
SCALING_FORMATS(DECLARE_FORMAT)

#endif
