/* A document as JSON. It is written a row at a time, so that a large one is never in memory. */
#include "cli/formats/format.h"

#if HAVE_JANSSON
#include "cli/formats/json.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

enum { SCHEMA = 1 };

json_t *json_text(const char *text) {
  if (!text) return json_null();
  char *valid = text_as_utf8(text);
  json_t *string = json_string_nocheck(valid);
  free(valid);
  return string;
}

json_t *json_figure(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *json_count(uint64_t count) {
  if (count == NO_COUNT) return json_null();
  return count > INT64_MAX ? json_real((double)count) : json_integer((json_int_t)count);
}

static bool is_field(const cell *value) {
  return value->about.name && !(value->about.flags & ABSENT_HERE);
}

static json_t *json_parts(const cell *whole) {
  column_unit unit = whole->about.unit;
  json_t *result = unit == UNIT_LIST ? json_array() : json_object();
  VECTOR_EACH (part, whole->parts) {
    char *name = unit == UNIT_MAP ? text_as_utf8(part->about.name) : NULL;
    if (unit == UNIT_LIST)
      json_array_append_new(result, json_cell(part));
    else if (is_field(part))
      json_object_set_new_nocheck(result, name ? name : part->about.name, json_cell(part));
    free(name);
  }
  return result;
}

json_t *json_cell(const cell *whole) {
  if (whole->about.flags & NULL_HERE) return json_null();
  switch (whole->about.unit) {
    case UNIT_TEXT: return json_text(whole->text);
    case UNIT_FLAG: return whole->count == NO_COUNT ? json_null() : json_boolean(whole->count);
    case UNIT_INTEGER:
      return isnan(whole->figure) ? json_null() : json_integer((json_int_t)whole->figure);
    case UNIT_GROUP:
    case UNIT_LIST:
    case UNIT_MAP: return json_parts(whole);
    default: return holds_count(whole) ? json_count(whole->count) : json_figure(whole->figure);
  }
}

static const cell *row_value(const data_table *part, const cell *row) {
  return part->shape == SHAPE_VALUES ? row->parts.items : row;
}

json_t *json_table(const document *source, const data_table *part) {
  cell row = {0};
  json_t *result = is_single(part) ? NULL : json_array();
  for (size_t i = 0; i < row_count(source, part); i++) {
    row_load(source, part, i, &row);
    if (is_single(part))
      result = json_cell(&row);
    else
      json_array_append_new(result, json_cell(row_value(part, &row)));
  }
  cell_free(&row);
  return result;
}

/* A large run has millions of peers. Their rows hold only counts, and need no objects built. */
static bool print_plain_row(FILE *out, const cell *row) {
  if (row->about.unit != UNIT_GROUP || row->about.flags) return false;
  VECTOR_EACH (part, row->parts) {
    if (!holds_count(part) || part->count > INT64_MAX || !is_field(part)) return false;
  }
  VECTOR_EACH (part, row->parts) {
    fputs_unlocked(part == row->parts.items ? "{\"" : ", \"", out);
    fputs_unlocked(part->about.name, out);
    fputs_unlocked("\": ", out);
    fputs_unlocked(plain_count(part->count).text, out);
  }
  putc_unlocked('}', out);
  return true;
}

static int write_text(const char *text, size_t size, void *out) {
  fwrite_unlocked(text, 1, size, out);
  return 0;
}

/* JSON has a '<' only within strings, where its escape keeps a name from ending the script. */
int json_write_in_script(const char *text, size_t size, void *out) {
  for (size_t i = 0; i < size; i++) {
    if (text[i] == '<')
      fputs("\\u003c", out);
    else
      putc(text[i], out);
  }
  return 0;
}

static void print_value(FILE *out, const cell *whole) {
  if (print_plain_row(out, whole)) return;
  json_t *value = json_cell(whole);
  if (json_dump_callback(value, write_text, out, JSON_STYLE) != 0) out_of_memory();
  json_decref(value);
}

static void print_member(FILE *out, const char *name, const cell *value) {
  fprintf(out, ",\n  \"%s\": ", name);
  print_value(out, value);
}

static void print_rows(FILE *out, const document *source, const data_table *part, cell *row) {
  size_t count = row_count(source, part);
  fprintf(out, ",\n  \"%s\": [", part->name);
  for (size_t i = 0; i < count && !ferror_unlocked(out); i++) {
    fputs_unlocked(i ? ",\n    " : "\n    ", out);
    row_load(source, part, i, row);
    print_value(out, row_value(part, row));
  }
  fputs(count ? "\n  ]" : "]", out);
}

static void print_json(FILE *out, const document *source, const print_options *options) {
  (void)options;
  cell row = {0};
  fprintf(out, "{\n  \"schema\": %d", SCHEMA);
  for (const data_table *const *part = source->tables; *part; part++) {
    if (!has_named_columns(source, *part)) continue;
    row_load(source, *part, 0, &row);
    if (!is_single(*part)) print_rows(out, source, *part, &row);
    if ((*part)->shape == SHAPE_SINGLE) print_member(out, (*part)->name, &row);
    VECTOR_EACH (field, row.parts) {
      if ((*part)->shape == SHAPE_TOP && is_field(field))
        print_member(out, field->about.name, field);
    }
  }
  fputs("\n}\n", out);
  cell_free(&row);
}
#else
#define print_json NULL
#endif

const output_format json_format = {"json", print_json, .needs = FEATURE_JANSSON};
