/* Lays out text for a terminal: paragraphs and aligned tables. All text that passes through here is
 * made safe, and none is cut off. */
#ifndef MPITAP_CLI_FORMATS_TEXT_LAYOUT_H
#define MPITAP_CLI_FORMATS_TEXT_LAYOUT_H

#include <stdbool.h>
#include <stdio.h>

#include "cli/support/memory.h"

typedef enum text_style { STYLE_PLAIN, STYLE_STRONG, STYLE_WARNING, STYLE_FAINT } text_style;

typedef struct text_layout {
  FILE *out;
  bool colour, begun;
  int width; /* at which paragraphs wrap */

  /* The table in hand. */
  const char *alignment;
  size_t columns, next_column;
  int *widths;
  VECTOR(char *) cells;
  bool heading_due;
} text_layout;

text_layout layout_for(FILE *out);

/* One line, however long. */
void layout_line(text_layout *sheet, text_style style, const char *format, ...) PRINTF_LIKE(3);

/* Wrapped at blanks, after `bullet`, under which later lines are indented. */
void layout_paragraph(text_layout *sheet, text_style style, const char *bullet, const char *format,
                      ...) PRINTF_LIKE(4);

/* Starts a table, after a blank line unless it comes first. `alignment` has an 'l' or an 'r' for
 * each column. The first row is the heading. Put names that may be long in the last column. */
void layout_table(text_layout *sheet, const char *alignment);

/* Takes `text`, and makes it the next cell. */
void layout_cell(text_layout *sheet, char *text);
/* A whole row: one string for each column. */
void layout_row(text_layout *sheet, ...);
void layout_table_end(text_layout *sheet);

#endif
