/* The data of the page's charts, a function for each. One with nothing to show is null or an empty
 * list. Include this only if HAVE_JANSSON. */
#ifndef MPITAP_CLI_FORMATS_HTML_CHARTS_H
#define MPITAP_CLI_FORMATS_HTML_CHARTS_H

#include "cli/analyse/bins.h"
#include "cli/formats/json.h"

json_t *chart_bin(const rank_bin *bin);
json_t *chart_components(const profile *model);
json_t *chart_stretches(const profile *model); /* of ranks with successive places in a component */
json_t *chart_regions(const profile *model, size_t most_boxes);
json_t *chart_stacks(const profile *model, size_t most_boxes); /* the components come first */
json_t *chart_ranks(const profile *model, size_t most_bins);
json_t *chart_cores(const profile *model, size_t most_maps);
json_t *chart_peers(const profile *model, size_t most_bins);
json_t *chart_sizes(const profile *model);

#endif
