/* The data of the page's charts, a function for each. One with nothing to show is null or an empty
 * list. Include this only if HAVE_JANSSON. */
#ifndef MPITAP_CLI_FORMATS_HTML_CHARTS_H
#define MPITAP_CLI_FORMATS_HTML_CHARTS_H

#include "cli/analyse/profile.h"
#include "cli/formats/json.h"

/* The most bins along an axis. They keep the page of any run below about 4 MB. */
enum { RANK_BINS = 320, PEER_BINS = 160, TIMELINE_ROWS = 160 };

/* A timeline with few rows spends its cells on time, so that it zooms further. */
enum { TIMELINE_SLICES = 16000, TIMELINE_CELLS = TIMELINE_ROWS * 2000 };

json_t *chart_components(const profile *model);
json_t *chart_stretches(const profile *model); /* of ranks with successive places in a component */
json_t *chart_regions(const profile *model);
json_t *chart_ranks(const profile *model);
json_t *chart_peers(const profile *model);
json_t *chart_sizes(const profile *model);
json_t *chart_timeline(const profile *model);

#endif
