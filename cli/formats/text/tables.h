/* The tables of a document as text. */
#ifndef MPITAP_CLI_FORMATS_TEXT_TABLES_H
#define MPITAP_CLI_FORMATS_TEXT_TABLES_H

#include "cli/formats/text/layout.h"
#include "cli/tables/view.h"

/* Prints every table with rows, or a summary of each. Returns whether any row was left out. */
bool print_tables(text_layout *sheet, const document *source, size_t most_rows);

/* Prints the tables that have a single row, as one list of names and values. */
void print_figures(text_layout *sheet, const document *source, const char *name_heading,
                   const char *value_heading);

#endif
