#include "cli/formats/report.h"

#if HAVE_JANSSON

#include <inttypes.h>

#include "cli/formats/json.h"
#include "cli/support/text.h"
#include "cli/tables/sections.h"

enum { SCHEMA = 1 };

json_t *json_text(const char *text) {
  if (!text) return json_null();
  char *valid = text_as_utf8(text);
  json_t *string = json_string_nocheck(valid);
  free(valid);
  return string;
}

json_t *json_figure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *json_cell(const cell *whole) {
  switch (whole->type) {
    case CELL_TEXT: return json_text(whole->text);
    case CELL_FIGURE: return json_figure(whole->figure);
    case CELL_FLAG: return json_boolean(whole->count);
    case CELL_COUNT:
      return whole->count > INT64_MAX ? json_real((double)whole->count)
                                      : json_integer((json_int_t)whole->count);
    default: break;
  }
  json_t *result = whole->type == CELL_LIST ? json_array() : json_object();
  VECTOR_EACH (part, whole->parts) {
    char *name = whole->type == CELL_MAP ? text_as_utf8(part->name) : NULL;
    if (whole->type == CELL_LIST)
      json_array_append_new(result, json_cell(part));
    else
      json_object_set_new_nocheck(result, name ? name : part->name, json_cell(part));
    free(name);
  }
  return result;
}

static json_t *json_row(const section *part, const cell *row) {
  return json_cell(part->shape == SECTION_VALUES ? row->parts.items : row);
}

json_t *json_report_member(const profile *model, const char *name) {
  const section *part = section_find(name);
  if (!part) return NULL;
  cell row = {0};
  json_t *result = part->shape == SECTION_SINGLE ? NULL : json_array();
  for (size_t i = 0; i < section_size(part, model); i++) {
    section_row(part, model, i, &row);
    if (part->shape == SECTION_SINGLE)
      result = json_row(part, &row);
    else
      json_array_append_new(result, json_row(part, &row));
  }
  cell_free(&row);
  return result;
}

/* A large run has millions of peers. Their rows hold only counts, and need no objects built. */
static bool print_plain_row(FILE *out, const cell *row) {
  VECTOR_EACH (part, row->parts) {
    if (part->type != CELL_COUNT) return false;
  }
  VECTOR_EACH (part, row->parts)
    fprintf(out, "%s\"%s\": %" PRIu64, part == row->parts.items ? "{" : ", ", part->name,
            part->count);
  fputc('}', out);
  return true;
}

static void print_section(FILE *out, const profile *model, const section *part) {
  bool listed = part->shape != SECTION_SINGLE;
  size_t count = section_size(part, model);
  cell row = {0};
  fprintf(out, ",\n  \"%s\": %s", part->name, listed ? "[" : "");
  for (size_t i = 0; i < count && !ferror(out); i++) {
    if (listed) fputs(i ? ",\n    " : "\n    ", out);
    section_row(part, model, i, &row);
    if (print_plain_row(out, &row)) continue;
    json_t *value = json_row(part, &row);
    json_dumpf(value, out, JSON_STYLE);
    json_decref(value);
  }
  if (listed) fputs(count ? "\n  ]" : "]", out);
  cell_free(&row);
}

void print_json(FILE *out, const profile *model) {
  fprintf(out, "{\n  \"schema\": %d", SCHEMA);
  for (const section *part = sections; part->name; part++) print_section(out, model, part);
  fputs("\n}\n", out);
}

#endif
