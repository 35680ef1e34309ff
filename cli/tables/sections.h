/* The report as named tables of typed cells. JSON and CSV are two spellings of these. */
#ifndef MPITAP_CLI_TABLES_SECTIONS_H
#define MPITAP_CLI_TABLES_SECTIONS_H

#include "cli/tables/cells.h"

typedef enum section_shape {
  SECTION_ROWS,   /* a list of rows */
  SECTION_SINGLE, /* one row */
  SECTION_VALUES  /* a list of rows of one cell, which in JSON stands bare */
} section_shape;

typedef struct section {
  const char *name;
  section_shape shape;
  size_t offset, item_size; /* of its vector in the profile */
  void (*fill)(cell *row, const profile *model, const void *item);
} section;

/* In the order of the report; the last has no name. */
extern const section sections[];

const section *section_find(const char *name);
size_t section_size(const section *part, const profile *model);

/* Empties `row`, which starts as zero, and fills it with one of a section's rows. Any index beyond
 * the last gives a blank row, for the names of its columns. */
void section_row(const section *part, const profile *model, size_t index, cell *row);

#endif
