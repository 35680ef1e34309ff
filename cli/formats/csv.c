/* A document as CSV: one table, or all of them as one sheet. */
#include <string.h>

#include "cli/formats/format.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

static void print_field(FILE *out, const char *text) {
  char *valid = text_as_utf8(text);
  bool quoted = valid[strcspn(valid, ",;\"\n\r\t")] || valid[0] == ' ';
  if (quoted) fputc('"', out);
  /* A spreadsheet would take it for a formula. */
  char first = valid[strspn(valid, " ")];
  if (first && strchr("=+-@\t\r\n", first)) fputc('\'', out);
  for (const char *at = valid; *at; at++) {
    if (*at == '"') fputc('"', out);
    /* CSV is often printed to a terminal too. */
    if ((unsigned char)*at < ' ' && !strchr("\t\r\n", *at))
      fprintf(out, "\\x%02x", *at);
    else
      fputc(*at, out);
  }
  if (quoted) fputc('"', out);
  free(valid);
}

static void print_plain(FILE *out, const cell *value) {
  column_unit unit = value->about.unit;
  if (holds_count(value))
    fputs_unlocked(value->count == NO_COUNT ? "" : plain_count(value->count).text, out);
  else if (unit == UNIT_FLAG)
    fputs(value->count ? "true" : "false", out);
  else if (unit == UNIT_TEXT || unit == UNIT_GROUP)
    fputs(value->text ? value->text : "", out);
  else if (isfinite(value->figure))
    fprintf(out, "%.12g", value->figure);
}

static void print_cell(FILE *out, const cell *value) {
  if (value->about.unit == UNIT_LIST || value->about.unit == UNIT_MAP) {
    text_builder joined;
    FILE *list = text_begin(&joined);
    VECTOR_EACH (part, value->parts) {
      if (part > value->parts.items) fputs(value->text, list);
      if (value->about.unit == UNIT_MAP) fprintf(list, "%s=", part->about.name);
      print_plain(list, part);
    }
    print_field(out, text_end(&joined));
    free(joined.text);
  } else if (value->about.unit == UNIT_TEXT) {
    print_field(out, value->text ? value->text : "");
  } else {
    print_plain(out, value);
  }
}

typedef VECTOR(uint32_t) column_list;

/* Lists the column of each cell of a row, and adds to `columns` those that are new. */
static void find_columns(const cell *row, const char *prefix, hash_table *columns,
                         column_list *found) {
  VECTOR_EACH (part, row->parts) {
    if (!part->about.name) continue;
    char *name =
        format_text("%s%s%s", prefix, part->about.name, part->about.unit == UNIT_GROUP ? "_" : "");
    if (part->about.unit == UNIT_GROUP)
      find_columns(part, name, columns, found);
    else
      *VECTOR_ADD(*found) = table_intern(columns, name, strlen(name));
    free(name);
  }
}

static column_list columns_of(const data_table *part, const document *source, hash_table *columns) {
  column_list found = {0};
  cell row = {0};
  row_load(source, part, 0, &row);
  find_columns(&row, "", columns, &found);
  cell_free(&row);
  return found;
}

/* Returns the columns of the cells that follow. */
static const uint32_t *place_cells(const cell *row, const uint32_t *column, const cell **line) {
  VECTOR_EACH (part, row->parts) {
    if (!part->about.name) continue;
    if (part->about.unit == UNIT_GROUP)
      column = place_cells(part, column, line);
    else
      line[*column++] = part;
  }
  return column;
}

/* Most of a line of the whole sheet is empty. `commas` has at least `width`. */
static void print_line(FILE *out, const cell *const *line, uint32_t width, const char *commas) {
  uint32_t reached = 0;
  for (uint32_t column = 0; column < width; column++) {
    if (!line[column]) continue;
    fwrite_unlocked(commas, 1, column - reached, out);
    print_cell(out, line[column]);
    reached = column;
  }
  fwrite_unlocked(commas, 1, width - 1 - reached, out);
  putc_unlocked('\n', out);
}

static void print_rows(FILE *out, const document *source, const data_table *part,
                       hash_table *columns, bool labelled) {
  column_list places = columns_of(part, source, columns);
  uint32_t width = table_count(columns);
  const cell **line = allocate(width, sizeof *line);
  char *commas = memset(allocate(width, 1), ',', width);
  cell row = {0};
  for (size_t i = 0; places.count && i < row_count(source, part) && !ferror_unlocked(out); i++) {
    row_load(source, part, i, &row);
    place_cells(&row, places.items, line);
    if (labelled) fputs_unlocked(part->name, out);
    if (labelled) putc_unlocked(',', out);
    print_line(out, line, width, commas);
  }
  cell_free(&row);
  FREE_ALL(commas, (void *)line, places.items);
}

static void print_csv(FILE *out, const document *source, const print_options *options) {
  const char *only = options->table;
  hash_table *columns = table_create(0);
  for (const data_table *const *part = source->tables; *part; part++) {
    if (!only || !strcmp(only, (*part)->name)) free(columns_of(*part, source, columns).items);
  }
  if (!only) fputs("table,", out);
  for (uint32_t i = 0; i < table_count(columns); i++)
    fprintf(out, "%s%s", i ? "," : "", (const char *)table_key(columns, i, NULL));
  fputc('\n', out);
  for (const data_table *const *part = source->tables; *part; part++) {
    if (!only || !strcmp(only, (*part)->name)) print_rows(out, source, *part, columns, !only);
  }
  table_destroy(columns);
}

const output_format csv_format = {"csv", .print = print_csv};
