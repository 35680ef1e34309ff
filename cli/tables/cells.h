/* A row of the report: named, typed values, some of which have parts. */
#ifndef MPITAP_CLI_TABLES_CELLS_H
#define MPITAP_CLI_TABLES_CELLS_H

#include "cli/analyse/profile.h"

typedef enum cell_type {
  CELL_TEXT, /* NULL if there is none */
  CELL_COUNT,
  CELL_FIGURE, /* NAN if there is none */
  CELL_FLAG,
  CELL_GROUP, /* fixed, named parts: in CSV, a column each */
  CELL_LIST,  /* any number of parts: in CSV, their texts joined by `text` */
  CELL_MAP    /* the same, with names that vary */
} cell_type;

typedef struct cell {
  const char *name;
  cell_type type;
  union {
    const char *text;
    uint64_t count;
    double figure;
  };
  char *owned; /* freed with the cell */
  VECTOR(struct cell) parts;
} cell;

/* Each adds to the parts of `row`, which may move them. Names and texts are borrowed. */
cell *put(cell *row, const char *name, cell_type type);
cell *put_parts(cell *row, const char *name, cell_type type, const char *separator);
void put_text(cell *row, const char *name, const char *text);
void put_own_text(cell *row, const char *name, char *text); /* takes `text` */
void put_count(cell *row, const char *name, uint64_t count);
void put_number(cell *row, const char *name, int number); /* null if it is negative */
void put_figure(cell *row, const char *name, double figure);
void put_flag(cell *row, const char *name, bool flag);
void put_place(cell *row, const code_place *place); /* four cells, null without a place */
void put_callers(cell *row, caller_list frames);
void put_path(cell *row, region_path path);

/* Removes the parts, and keeps their room for the next row. */
void cell_empty(cell *whole);
void cell_free(cell *whole);

#endif
