/* JSON through Jansson. Include it only if HAVE_JANSSON. */
#ifndef MPITAP_CLI_FORMATS_JSON_H
#define MPITAP_CLI_FORMATS_JSON_H

#include <jansson.h>

#include "cli/tables/document.h"

enum { JSON_STYLE = JSON_ENCODE_ANY | JSON_REAL_PRECISION(12) };

json_t *json_text(const char *text); /* any bytes; null for NULL */
json_t *json_figure(double value);   /* null unless it is finite */

json_t *json_count(uint64_t count);
json_t *json_cell(const cell *whole);
/* A table, just as the JSON format has it. */
json_t *json_table(const document *source, const data_table *part);

/* A callback for json_dump_callback that writes to a FILE, within a page's script element. */
int json_write_in_script(const char *text, size_t size, void *out);

#endif
