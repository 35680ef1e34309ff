/* The data of the page's timeline, whose times are whole nanoseconds. Include this only if
 * HAVE_JANSSON. */
#ifndef MPITAP_CLI_FORMATS_HTML_TIMELINE_H
#define MPITAP_CLI_FORMATS_HTML_TIMELINE_H

#include "cli/analyse/profile.h"
#include "cli/formats/json.h"

/* Asks for as much of a trace as a page of that many bytes can hold. */
void timeline_ask(profile_options *asked, size_t page_limit);

/* The overview, without single calls; null if there is no trace. */
json_t *timeline_overview(const profile *model);

/* The first `count` of the kept calls, and the stretches in which they are complete. */
json_t *timeline_calls(const profile *model, size_t count);

json_t *timeline_moment(moment when); /* null if it is empty */

#endif
