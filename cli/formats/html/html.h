/* The report as one HTML file: the page of cli/formats/html/page/, with the model in it as JSON. */
#ifndef MPITAP_CLI_FORMATS_HTML_HTML_H
#define MPITAP_CLI_FORMATS_HTML_HTML_H

#include <stdio.h>

#include "cli/analyse/profile.h"

/* The most bins along an axis. They keep the page of any run below about 4 MB. */
enum { RANK_BINS = 320, PEER_BINS = 160, TIMELINE_ROWS = 160 };

/* A timeline with few rows spends its cells on time, so that it zooms further. */
enum { TIMELINE_SLICES = 16000, TIMELINE_CELLS = TIMELINE_ROWS * 2000 };

/* Asks for the parts of the model that only the page draws. Call it before profile_build. */
void html_set_options(profile_options *options);

/* Exists only if HAVE_JANSSON. */
void print_html(FILE *out, const profile *model, bool with_source);

#endif
