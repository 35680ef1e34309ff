#include "cli/tables/view.h"

#include <string.h>

#include "cli/analyse/rank_names.h"
#include "cli/support/units.h"

enum { MOST_PARTS_IN_SUMMARY = 2 };

static human spell_number(const cell *value) {
  bool is_change = value->about.flags & WITH_SIGN;
  double figure = value->figure;
  switch (value->about.unit) {
    case UNIT_FLAG: return value->count ? (human){"yes"} : (human){"no"};
    case UNIT_COUNT: return human_count(value->count);
    case UNIT_BYTES: return human_bytes((double)value->count);
    case UNIT_SECONDS:
      return is_change ? human_change(figure, human_seconds) : human_seconds(figure);
    case UNIT_SHARE: return is_change ? human_change(figure, human_percent) : human_percent(figure);
    default: return human_number(figure);
  }
}

static char *spell_parts(const table_view *view, const cell *list) {
  bool is_map = list->about.unit == UNIT_MAP;
  text_builder joined;
  FILE *out = text_begin(&joined);
  for (size_t i = 0; i < list->parts.count && !(view->summary && i == MOST_PARTS_IN_SUMMARY); i++) {
    const cell *part = &list->parts.items[i];
    char *text = view_spell(view, part);
    if (i) fputs(is_map ? ", " : list->text, out);
    if (is_map) fprintf(out, "%s ", part->about.name);
    fputs(text, out);
    free(text);
  }
  return text_end(&joined);
}

char *view_spell(const table_view *view, const cell *value) {
  column_unit unit = value->about.unit;
  if (value->spelling) return copy_text(value->spelling);
  if (unit == UNIT_TEXT) return copy_text(value->text ? value->text : "");
  if (unit == UNIT_LIST || unit == UNIT_MAP) return spell_parts(view, value);
  bool blank_zero = !value->count && value->about.flags & BLANK_IF_ZERO;
  if (holds_count(value) && (value->count == NO_COUNT || blank_zero)) return copy_text("");
  if (unit == UNIT_RANK) return rank_label(view->source->names, (int)value->count);
  return copy_text(spell_number(value).text);
}

static int by_index(const void *a, const void *b) {
  return COMPARE(((const chosen_row *)a)->index, ((const chosen_row *)b)->index);
}

static int heaviest_first(const void *a, const void *b) {
  int order = COMPARE(((const chosen_row *)b)->weight, ((const chosen_row *)a)->weight);
  return order ? order : by_index(a, b);
}

static void choose_rows(table_view *view, size_t most) {
  const data_table *part = view->table;
  for (size_t index = 0; part->weight && index < view->total; index++) {
    double weight = part->weight(view->source->model, row_item(view->source, part, index));
    if (!view->summary) weight = weight < 0 ? -1 : 1;
    if (!view->summary || weight > 0) *VECTOR_ADD(view->chosen) = (chosen_row){index, weight};
  }
  VECTOR_SORT(view->chosen, heaviest_first);
  if (!view->summary || part->is_never_cut) return;
  if (part->needs_room) most *= 2;
  view->count = view->chosen.count = view->chosen.count < most ? view->chosen.count : most;
  VECTOR_SORT(view->chosen, by_index);
}

size_t view_load(table_view *view, size_t position) {
  size_t index = position < view->chosen.count ? view->chosen.items[position].index : position;
  row_load(view->source, view->table, index, &view->row);
  return index;
}

static bool says_something(table_view *view, size_t place) {
  bool found = false;
  for (size_t position = 0; position < view->count && !found; position++) {
    view_load(view, position);
    char *text = view_spell(view, &view->row.parts.items[place]);
    found = *text && strcmp(text, "-") != 0;
    free(text);
  }
  return found;
}

static void choose_columns(table_view *view) {
  static const unsigned sides[] = {TO_LEFT, 0, TO_RIGHT};
  view_load(view, 0);
  for (size_t side = 0; side < COUNT_OF(sides); side++) {
    for (size_t place = 0; place < view->row.parts.count; place++) {
      column about = view->row.parts.items[place].about;
      if (!about.heading || (about.flags & (TO_LEFT | TO_RIGHT | HIDDEN)) != sides[side]) continue;
      if (view->summary && !(about.flags & IN_SUMMARY)) continue;
      if (says_something(view, place) || (about.flags & NAMES_ROW))
        *VECTOR_ADD(view->columns) = place;
    }
  }
  view_load(view, 0);
}

bool view_open(table_view *view, const document *source, const data_table *part, size_t most_rows) {
  if (part->applies && !part->applies(source->model)) return false;
  size_t total = row_count(source, part);
  *view = (table_view){source, part, most_rows != ALL_ROWS, .count = total, .total = total};
  choose_rows(view, most_rows);
  if (view->count) choose_columns(view);
  if (view->columns.count) return true;
  view_close(view);
  return false;
}

void view_close(table_view *view) {
  cell_free(&view->row);
  FREE_ALL(view->chosen.items, view->columns.items);
}
