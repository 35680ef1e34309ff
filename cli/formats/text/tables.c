#include "cli/formats/text/tables.h"

#include <string.h>

/* "Function", "Function (5 of 12)" or "Region (self time), 5 of 12". The caller frees. */
static char *heading_of(const table_view *view, const column *about) {
  if (!(about->flags & NAMES_ROW) || view->count == view->total) return copy_text(about->heading);
  return format_text(strchr(about->heading, '(') ? "%s, %zu of %zu" : "%s (%zu of %zu)",
                     about->heading, view->count, view->total);
}

static char *first_line_of(const table_view *view, const cell *value) {
  size_t count = value->parts.count;
  if (!count || !(value->about.flags & (AS_TREE | AS_LINES))) return view_spell(view, value);
  if (value->about.flags & AS_LINES) return view_spell(view, value->parts.items);
  char *name = view_spell(view, &value->parts.items[count - 1]);
  char *indented = format_text("%*s%s", 2 * (int)(count - 1), "", name);
  free(name);
  return indented;
}

static void print_further_lines(text_layout *sheet, const table_view *view, size_t position) {
  const cell *list = view_cell(view, position);
  for (size_t line = 1; line < list->parts.count; line++) {
    char *text = view_spell(view, &list->parts.items[line]);
    for (size_t i = 0; i < view->columns.count; i++)
      layout_cell(sheet, i == position ? format_text("  from %s", text) : copy_text(""));
    free(text);
  }
}

static void print_view(text_layout *sheet, table_view *view) {
  size_t columns = view->columns.count;
  char *alignment = allocate(columns + 1, 1);
  for (size_t i = 0; i < columns; i++) {
    const column *about = &view_cell(view, i)->about;
    alignment[i] = is_number(about->unit) && !(about->flags & NAMES_ROW) ? 'r' : 'l';
  }
  layout_table(sheet, alignment);
  for (size_t i = 0; i < columns; i++)
    layout_cell(sheet, heading_of(view, &view_cell(view, i)->about));
  for (size_t row = 0; row < view->count; row++) {
    view_load(view, row);
    for (size_t i = 0; i < columns; i++)
      layout_cell(sheet, first_line_of(view, view_cell(view, i)));
    for (size_t i = 0; i < columns; i++) {
      if (view_cell(view, i)->about.flags & AS_LINES) print_further_lines(sheet, view, i);
    }
  }
  layout_table_end(sheet);
  free(alignment);
}

bool print_tables(text_layout *sheet, const document *source, size_t most_rows) {
  bool cut = false;
  for (int leads = 1; leads >= 0; leads--) {
    for (const data_table *const *part = source->tables; *part; part++) {
      table_view view;
      if (is_single(*part) || (*part)->leads != leads ||
          !view_open(&view, source, *part, most_rows))
        continue;
      print_view(sheet, &view);
      cut |= view.count < view.total;
      view_close(&view);
    }
  }
  return cut;
}

void print_figures(text_layout *sheet, const document *source, const char *name_heading,
                   const char *value_heading) {
  layout_table(sheet, "ll");
  layout_row(sheet, name_heading, value_heading);
  for (const data_table *const *part = source->tables; *part; part++) {
    table_view view;
    if (!is_single(*part) || !view_open(&view, source, *part, ALL_ROWS)) continue;
    for (size_t i = 0; i < view.columns.count; i++) {
      layout_cell(sheet, copy_text(view_cell(&view, i)->about.heading));
      layout_cell(sheet, view_spell(&view, view_cell(&view, i)));
    }
    view_close(&view);
  }
  layout_table_end(sheet);
}
