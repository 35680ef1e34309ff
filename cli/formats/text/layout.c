#include "cli/formats/text/layout.h"

#include <string.h>
#include <sys/ioctl.h>

#include "cli/support/output.h"
#include "cli/support/text.h"

/* A long table is aligned and printed this many rows at a time. */
enum { BATCH_ROWS = 4096, USUAL_WIDTH = 100, LEAST_WIDTH = 40 };

text_layout layout_for(FILE *out) {
  struct winsize window;
  bool narrow = ioctl(fileno(out), TIOCGWINSZ, &window) == 0 && window.ws_col >= LEAST_WIDTH &&
                window.ws_col < USUAL_WIDTH;
  return (text_layout){
      .out = out, .colour = output_has_colour(out), .width = narrow ? window.ws_col : USUAL_WIDTH};
}

static void begin_style(const text_layout *sheet, text_style style) {
  static const char *const codes[] = {"", "\033[1m", "\033[33m", "\033[2m"};
  if (sheet->colour) fputs(codes[style], sheet->out);
}

static void end_line(text_layout *sheet, text_style style) {
  sheet->begun = true;
  fputs(sheet->colour && style != STYLE_PLAIN ? "\033[0m\n" : "\n", sheet->out);
}

void layout_line(text_layout *sheet, text_style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = text_made_safe(format_text_list(format, arguments));
  va_end(arguments);
  begin_style(sheet, style);
  fputs(text, sheet->out);
  end_line(sheet, style);
  free(text);
}

void layout_paragraph(text_layout *sheet, text_style style, const char *bullet, const char *format,
                      ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = text_made_safe(format_text_list(format, arguments));
  va_end(arguments);
  int indent = (int)strlen(bullet), column = indent;
  begin_style(sheet, style);
  fputs(bullet, sheet->out);
  for (char *rest = text, *word; (word = strsep(&rest, " "));) {
    int width = text_width(word);
    /* A number stays with its unit. */
    int ahead = rest && width > 0 && strchr("0123456789", word[strlen(word) - 1])
                    ? (int)strcspn(rest, " ") + 1
                    : 0;
    if (column > indent && column + 1 + width + (ahead <= 5 ? ahead : 0) > sheet->width) {
      fprintf(sheet->out, "\n%*s", indent, "");
      column = indent;
    } else if (word != text) {
      column += fputc(' ', sheet->out) != EOF;
    }
    fputs(word, sheet->out);
    column += width;
  }
  end_line(sheet, style);
  free(text);
}

void layout_table(text_layout *sheet, const char *alignment) {
  if (sheet->begun) fputc('\n', sheet->out);
  sheet->alignment = alignment;
  sheet->heading_due = true;
  sheet->columns = strlen(alignment);
  sheet->widths = allocate(sheet->columns, sizeof *sheet->widths);
}

static void print_row(text_layout *sheet, char *const *cells) {
  text_style style = sheet->heading_due ? STYLE_STRONG : STYLE_PLAIN;
  int blanks = 0; /* held back, so that no line ends in them */
  begin_style(sheet, style);
  for (size_t column = 0; sheet->alignment[column]; column++) {
    char side = sheet->alignment[column];
    int padding = sheet->widths[column] - text_width(cells[column]);
    if (side == 'r') blanks += padding;
    if (*cells[column]) {
      for (; blanks > 0; blanks--) putc_unlocked(' ', sheet->out);
      fputs_unlocked(cells[column], sheet->out);
    }
    blanks += 2 + (side == 'l' ? padding : 0);
  }
  end_line(sheet, style);
  sheet->heading_due = false;
}

static void print_batch(text_layout *sheet) {
  for (size_t first = 0; first < sheet->cells.count; first += sheet->columns)
    print_row(sheet, sheet->cells.items + first);
  VECTOR_EACH (text, sheet->cells) free(*text);
  sheet->cells.count = 0;
}

void layout_cell(text_layout *sheet, char *text) {
  int width = text_width(*VECTOR_ADD(sheet->cells) = text_made_safe(text));
  if (width > sheet->widths[sheet->next_column]) sheet->widths[sheet->next_column] = width;
  if (++sheet->next_column < sheet->columns) return;
  sheet->next_column = 0;
  if (sheet->cells.count >= BATCH_ROWS * sheet->columns) print_batch(sheet);
}

void layout_row(text_layout *sheet, ...) {
  va_list arguments;
  va_start(arguments, sheet);
  for (size_t i = 0; i < sheet->columns; i++)
    layout_cell(sheet, copy_text(va_arg(arguments, const char *)));
  va_end(arguments);
}

void layout_table_end(text_layout *sheet) {
  print_batch(sheet);
  FREE_ALL(sheet->widths, (void *)sheet->cells.items);
  memset(&sheet->cells, 0, sizeof sheet->cells);
}
