/* Lays out text for a terminal: paragraphs and aligned tables. All text that passes through here is
 * made safe, and none is cut off. */
#ifndef MPITAP_CLI_FORMATS_TEXT_LAYOUT_H
#define MPITAP_CLI_FORMATS_TEXT_LAYOUT_H

#include <stdbool.h>
#include <stdio.h>

#include "cli/support/memory.h"

enum { MOST_COLUMNS = 16 };

typedef enum text_style { STYLE_PLAIN, STYLE_STRONG, STYLE_WARNING, STYLE_FAINT } text_style;

typedef struct page {
  FILE *out;
  bool colour, begun;
  int width; /* at which paragraphs wrap */

  /* The table in hand. */
  const char *alignment;
  int widths[MOST_COLUMNS];
  VECTOR(char *) cells;
  bool heading_due;
} page;

page page_for(FILE *out);

/* One line, however long. */
void page_line(page *sheet, text_style style, const char *format, ...) PRINTF_LIKE(3);

/* Wrapped at blanks, after `bullet`, under which later lines are indented. */
void page_paragraph(page *sheet, text_style style, const char *bullet, const char *format, ...)
    PRINTF_LIKE(4);

/* Starts a table, after a blank line unless it comes first. `alignment` has an 'l' or an 'r' for
 * each column, or a '-' to leave it out. The first row is the heading. Put names that may be long
 * in the last column. */
void page_table(page *sheet, const char *alignment);

/* One string for each column. */
void page_row(page *sheet, ...);
void page_table_end(page *sheet);

#endif
