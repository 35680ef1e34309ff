/* The page's data, a function for each part. Only the page that is built in reads it, so unlike the
 * JSON report it may change. A part with nothing to show is null or an empty list. Include this
 * only if HAVE_JANSSON. */
#ifndef MPITAP_CLI_FORMATS_HTML_DATA_H
#define MPITAP_CLI_FORMATS_HTML_DATA_H

#include "cli/formats/html/html.h"
#include "cli/formats/json.h"

/* data_summary.c */
json_t *page_run(const profile *model);
json_t *page_findings(const profile *model);
json_t *page_components(const profile *model);
json_t *page_stretches(const profile *model);
json_t *page_warnings(const profile *model);

/* data_tables.c */
json_t *page_regions(const profile *model);
json_t *page_functions(const profile *model);
json_t *page_sites(const profile *model, bool with_source);
json_t *page_waits(const profile *model);
json_t *page_critical_path(const profile *model);

/* data_charts.c */
json_t *page_ranks(const profile *model);
json_t *page_peers(const profile *model);
json_t *page_sizes(const profile *model);
json_t *page_timeline(const profile *model);

/* data_places.c */
json_t *page_places(const profile *model);

/* Counts are exact up to 2^53, as all numbers in a browser are. */
static inline json_t *page_count(uint64_t count) {
  return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

static inline json_t *page_component_name(const profile *model, uint32_t component) {
  return json_text(component == NO_ID ? "" : model->components.items[component].name);
}

#endif
