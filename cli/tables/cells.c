#include "cli/tables/cells.h"

#include <stddef.h>

cell *cell_add(cell *row, const column *about) {
  cell *part = VECTOR_ADD(row->parts);
  part->about = *about;
  part->model = row->model;
  part->text = part->spelling = NULL;
  part->fill_part = NULL;
  return part;
}

cell *with_text(cell *value, const char *text) {
  value->text = text;
  return value;
}

cell *with_own_text(cell *value, char *text) { return with_text(value, value->owned = text); }

cell *with_count(cell *value, uint64_t count) {
  value->count = count;
  return value;
}

cell *with_rank(cell *value, int rank) {
  return with_count(value, rank < 0 ? NO_COUNT : (uint64_t)rank);
}

cell *with_figure(cell *value, double figure) {
  value->figure = figure;
  return value;
}

void spell_as(cell *value, char *text) { value->spelling = value->owned = text; }

cell *put_part(cell *list, const void *item) {
  cell *part = PUT_GROUP(list, NULL, NULL);
  list->fill_part(part, item);
  return part;
}

const void *or_blank(const void *item) {
  static const max_align_t blank[256]; /* larger than any model */
  return item ? item : blank;
}

void cell_empty(cell *whole) {
  VECTOR_EACH (part, whole->parts) {
    if (part->parts.items || part->owned) cell_free(part);
  }
  whole->parts.count = 0;
}

void cell_free(cell *whole) {
  cell_empty(whole);
  FREE_ALL(whole->parts.items, whole->owned);
  *whole = (cell){0};
}

const char *scope_words(column_scope scope) {
  static const char *const words[] = {NULL, "sum over ranks", "mean over ranks", "one rank's"};
  return words[scope];
}
