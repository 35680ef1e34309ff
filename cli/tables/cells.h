/* A row of a table is a list of cells, and each cell carries the description of its column. So one
 * PUT statement says all that there is to say of a column, for every format and for the docs:
 *
 *   PUT_SECONDS(row, "max_seconds", site->max_seconds, ONE_RANK, "the longest total", "Most");
 *
 * Those are the row, the name, the value, the scope, the meaning, the heading, and optional flags.
 * Only counts, bytes, seconds and numbers have a scope. The name is for JSON and CSV, and the
 * heading for text and the page. A column that has NULL for one is left out of those formats. */
#ifndef MPITAP_CLI_TABLES_CELLS_H
#define MPITAP_CLI_TABLES_CELLS_H

#include <math.h>

#include "cli/read/components.h"

typedef enum column_unit {
  UNIT_TEXT,
  UNIT_FLAG,
  UNIT_COUNT,
  UNIT_BYTES,
  UNIT_RANK,
  UNIT_INTEGER, /* a line, a tag or an index */
  UNIT_SECONDS,
  UNIT_SHARE,
  UNIT_NUMBER,
  UNIT_GROUP, /* fixed, named parts: in CSV, a column each */
  UNIT_LIST,  /* any number of parts, which `text` separates when they are joined */
  UNIT_MAP    /* the same, with names that vary */
} column_unit;

/* How a figure stands to the ranks. */
typedef enum column_scope { PLAIN, SUM, MEAN, ONE_RANK } column_scope;

typedef enum column_flag {
  IN_SUMMARY = 1,      /* the summary has it too, and not only the full report and the page */
  TO_LEFT = 2,         /* people see it before the other columns */
  TO_RIGHT = 4,        /* or after them, where a long text does not spoil the layout */
  NAMES_ROW = 8,       /* it says what the row is about */
  WITH_SIGN = 16,      /* it is a change */
  AS_TREE = 32,        /* text shows only the last part of this list, indented by its depth */
  AS_LINES = 64,       /* text gives each part of this list a line */
  BLANK_IF_ZERO = 128, /* people see nothing for a count of 0 */
  HIDDEN = 256,        /* in this run, people do not see the column */
  NULL_HERE = 512,     /* in this row, JSON has null for the group */
  ABSENT_HERE = 1024   /* in this row, JSON lacks the field */
} column_flag;

static inline unsigned shown_if(bool wanted) { return wanted ? 0 : HIDDEN; }

typedef struct column {
  column_unit unit;
  column_scope scope;
  const char *name, *meaning, *heading;
  unsigned flags;
} column;

typedef struct cell cell;

/* Puts the same columns into `row` for every item. To learn of the columns alone, it is called with
 * an item, and perhaps a model, that are all zero. */
typedef void row_filler(cell *row, const void *item);

#define NO_COUNT UINT64_MAX

/* A count or bytes from a figure that may be NAN. */
static inline uint64_t known_count(double figure) {
  return figure >= 0 && figure < (double)NO_COUNT ? (uint64_t)figure : NO_COUNT;
}

struct cell {
  column about;
  const void *model; /* what the table is made from, such as a profile */
  union {
    const char *text; /* or NULL */
    uint64_t count;   /* of a flag, a count, bytes or a rank; or NO_COUNT */
    double figure;    /* of the other numbers; or NAN */
  };
  const char *spelling;  /* if set, people see this in place of the value */
  char *owned;           /* is freed with the cell */
  row_filler *fill_part; /* of a list of groups */
  VECTOR(cell) parts;
};

/* Each of these gives the new cell, which stays in place until the next is added to the row. */
#define PUT(row, unit, name, scope, ...) \
  cell_add(row, &(column){unit, scope, name, .meaning = __VA_ARGS__})
#define PUT_TEXT(row, name, value, ...) \
  with_text(PUT(row, UNIT_TEXT, name, PLAIN, __VA_ARGS__), value)
#define PUT_OWN_TEXT(row, name, value, ...) \
  with_own_text(PUT(row, UNIT_TEXT, name, PLAIN, __VA_ARGS__), value)
#define PUT_FLAG(row, name, value, ...) \
  with_count(PUT(row, UNIT_FLAG, name, PLAIN, __VA_ARGS__), value)
#define PUT_COUNT(row, name, value, ...) with_count(PUT(row, UNIT_COUNT, name, __VA_ARGS__), value)
#define PUT_BYTES(row, name, value, ...) with_count(PUT(row, UNIT_BYTES, name, __VA_ARGS__), value)
#define PUT_RANK(row, name, value, ...) \
  with_rank(PUT(row, UNIT_RANK, name, PLAIN, __VA_ARGS__), value)
#define PUT_INTEGER(row, name, value, ...) \
  with_figure(PUT(row, UNIT_INTEGER, name, PLAIN, __VA_ARGS__), value)
#define PUT_SECONDS(row, name, value, ...) \
  with_figure(PUT(row, UNIT_SECONDS, name, __VA_ARGS__), value)
#define PUT_SHARE(row, name, value, ...) \
  with_figure(PUT(row, UNIT_SHARE, name, PLAIN, __VA_ARGS__), value)
#define PUT_NUMBER(row, name, value, ...) \
  with_figure(PUT(row, UNIT_NUMBER, name, __VA_ARGS__), value)
#define PUT_GROUP(row, name, ...) PUT(row, UNIT_GROUP, name, PLAIN, __VA_ARGS__)
#define PUT_LIST(row, name, separator, ...) \
  with_text(PUT(row, UNIT_LIST, name, PLAIN, __VA_ARGS__), separator)
#define PUT_MAP(row, name, ...) with_text(PUT(row, UNIT_MAP, name, PLAIN, __VA_ARGS__), "; ")

cell *cell_add(cell *row, const column *about);
cell *with_text(cell *value, const char *text); /* borrows `text` */
cell *with_own_text(cell *value, char *text);   /* takes `text` */
cell *with_count(cell *value, uint64_t count);
cell *with_rank(cell *value, int rank); /* which is none if it is negative */
cell *with_figure(cell *value, double figure);
void spell_as(cell *value, char *text); /* takes `text`, and makes it the spelling */

/* Whether it is a number that `count` holds. */
static inline bool holds_count(const cell *value) {
  return value->about.unit >= UNIT_COUNT && value->about.unit <= UNIT_RANK;
}

/* Adds a group to a list that has a `fill_part`. */
cell *put_part(cell *list, const void *item);

/* `item`, or for NULL an item of any type that is all zero. */
const void *or_blank(const void *item);

/* Removes the parts, and keeps their room for the next row. */
void cell_empty(cell *whole);
void cell_free(cell *whole);

/* "sum over ranks" and the like; NULL for PLAIN. */
const char *scope_words(column_scope scope);

#endif
