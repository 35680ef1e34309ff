#include "cli/tables/cells.h"

cell *put(cell *row, const char *name, cell_type type) {
  cell *part = VECTOR_ADD(row->parts);
  *part = (cell){.name = name, .type = type};
  return part;
}

void put_text(cell *row, const char *name, const char *text) {
  put(row, name, CELL_TEXT)->text = text;
}

void put_own_text(cell *row, const char *name, char *text) {
  cell *part = put(row, name, CELL_TEXT);
  part->text = part->owned = text;
}

void put_count(cell *row, const char *name, uint64_t count) {
  put(row, name, CELL_COUNT)->count = count;
}

void put_number(cell *row, const char *name, int number) {
  if (number < 0)
    put_text(row, name, NULL);
  else
    put_count(row, name, (uint64_t)number);
}

void put_figure(cell *row, const char *name, double figure) {
  put(row, name, CELL_FIGURE)->figure = figure;
}

void put_flag(cell *row, const char *name, bool flag) { put(row, name, CELL_FLAG)->count = flag; }

cell *put_parts(cell *row, const char *name, cell_type type, const char *separator) {
  cell *part = put(row, name, type);
  part->text = separator;
  return part;
}

void put_place(cell *row, const code_place *place) {
  put_text(row, "file", place ? place->file : NULL);
  put_number(row, "line", place && place->file ? place->line : -1);
  put_text(row, "caller",
           !place                          ? NULL
           : place->routine && place->file ? place->routine
                                           : place->position);
  put_text(row, "location", place ? place->label : NULL);
}

void put_path(cell *row, region_path path) {
  cell *names = put_parts(row, "path", CELL_LIST, REGION_SEPARATOR);
  for (size_t i = 0; i < path.count; i++) put_text(names, NULL, path.items[i]);
}

void put_callers(cell *row, caller_list frames) {
  cell *callers = put_parts(row, "callers", CELL_LIST, CALLER_SEPARATOR);
  for (size_t i = 0; i < frames.count; i++)
    put_place(put_parts(callers, NULL, CELL_GROUP, frames.items[i]->label), frames.items[i]);
}

void cell_empty(cell *whole) {
  VECTOR_EACH (part, whole->parts) {
    if (part->parts.items || part->owned) cell_free(part);
  }
  whole->parts.count = 0;
}

void cell_free(cell *whole) {
  cell_empty(whole);
  free(whole->parts.items);
  free(whole->owned);
}
