/* JSON through Jansson. Include it only if HAVE_JANSSON. */
#ifndef MPITAP_CLI_FORMATS_JSON_H
#define MPITAP_CLI_FORMATS_JSON_H

#include <jansson.h>

#include "cli/tables/cells.h"

enum { JSON_STYLE = JSON_ENCODE_ANY | JSON_REAL_PRECISION(12) };

json_t *json_text(const char *text); /* any bytes; null for NULL */
json_t *json_figure(double value);   /* null unless it is finite */

json_t *json_cell(const cell *whole);

/* One member of the report, such as "run" or "regions", just as print_json writes it. */
json_t *json_report_member(const profile *model, const char *name);

#endif
