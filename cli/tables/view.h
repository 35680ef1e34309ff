/* A table as people see it: which rows and columns, in what order, and how each cell is spelt. The
 * text report and the page both show views, and so they agree. */
#ifndef MPITAP_CLI_TABLES_VIEW_H
#define MPITAP_CLI_TABLES_VIEW_H

#include "cli/tables/document.h"

/* As `most_rows`: the whole table, and not a summary of it. */
#define ALL_ROWS SIZE_MAX

typedef struct chosen_row {
  size_t index;
  double weight;
} chosen_row;

typedef struct table_view {
  const document *source;
  const data_table *table;
  bool summary;
  size_t count, total;       /* rows in the view, and in the table */
  VECTOR(chosen_row) chosen; /* empty if the view has all rows in their own order */
  VECTOR(size_t) columns;    /* positions in `row`, from left to right */
  cell row;
} table_view;

/* Leaves out the columns that are empty in every row. False if that leaves nothing to show; else
 * the first row is loaded, and the view must be closed. */
bool view_open(table_view *view, const document *source, const data_table *part, size_t most_rows);
void view_close(table_view *view);

/* Loads the view's row number `position`, and gives its index in the table. */
size_t view_load(table_view *view, size_t position);

static inline const cell *view_cell(const table_view *view, size_t position) {
  return &view->row.parts.items[view->columns.items[position]];
}

/* The text of a cell of the loaded row, with the users' bytes as they are. The caller frees. */
char *view_spell(const table_view *view, const cell *value);

static inline bool is_number(column_unit unit) { return unit >= UNIT_COUNT && unit <= UNIT_NUMBER; }

#endif
