/* What a command puts out is a document: a list of tables over one model. The formats know nothing
 * of any one table. */
#ifndef MPITAP_CLI_TABLES_DOCUMENT_H
#define MPITAP_CLI_TABLES_DOCUMENT_H

#include <stddef.h>

#include "cli/tables/cells.h"

typedef enum table_shape {
  SHAPE_ROWS,   /* a list of rows */
  SHAPE_VALUES, /* a list of rows of one cell, which in JSON stands bare */
  SHAPE_SINGLE, /* one row */
  SHAPE_TOP     /* one row, whose fields JSON has at its top level */
} table_shape;

/* JSON and CSV have the tables with a name in some column; people see those with a heading. */
typedef struct data_table {
  const char *name;  /* of the JSON member, the CSV table and the page's section */
  const char *title; /* on the page */
  const char *about; /* a sentence, for the docs and the page */
  table_shape shape;
  size_t offset, item_size; /* of its items in the model */
  row_filler *fill;

  /* The rest is optional, and only about what people see. */
  bool (*applies)(const void *model);
  /* A summary has the rows with the greatest positive weight; without this it lacks the table.
   * Elsewhere, rows with a negative weight come last. */
  double (*weight)(const void *model, const void *item);
  bool needs_room;       /* a summary gives it twice as many rows */
  bool is_never_cut;     /* a summary has all its rows, with no need of a weight */
  bool leads;            /* text has it before the other tables */
  bool grows_with_ranks; /* so the page leaves it out for a large job */
} data_table;

/* Defines NAME_table; and gives the address of a table that needs no name of its own. */
#define DEFINE_TABLE(id, ...) const data_table id##_table = {.name = #id, __VA_ARGS__}
#define TABLE(...) (&(const data_table){.name = __VA_ARGS__})

/* For `shape` and the two members after it: a VECTOR in the model, or one struct in it. */
#define ITEMS_OF(type, vector) .offset = offsetof(type, vector), sizeof *((type *)0)->vector.items
#define ROWS_OF(type, vector) SHAPE_ROWS, ITEMS_OF(type, vector)
#define VALUES_OF(type, vector) SHAPE_VALUES, ITEMS_OF(type, vector)
#define SINGLE_OF(type, member) SHAPE_SINGLE, .offset = offsetof(type, member), 0

typedef struct document {
  const data_table *const *tables; /* up to a NULL */
  const void *model;
  const component_map
      *names; /* of the ranks; may be NULL if no column with a heading holds a rank */
} document;

static inline bool is_single(const data_table *part) { return part->shape >= SHAPE_SINGLE; }

size_t row_count(const document *source, const data_table *part);
const void *row_item(const document *source, const data_table *part, size_t index);

/* Empties `row`, which starts as zero, and fills it. An index beyond the last gives a blank row. */
void row_load(const document *source, const data_table *part, size_t index, cell *row);

/* Whether JSON and CSV have the table. */
bool has_named_columns(const document *source, const data_table *part);

#endif
