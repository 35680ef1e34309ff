#include "cli/formats/text/layout.h"

#include <string.h>
#include <sys/ioctl.h>

#include "cli/support/output.h"
#include "cli/support/text.h"

/* A long table is aligned and printed this many rows at a time. */
enum { BATCH_ROWS = 4096, USUAL_WIDTH = 100, LEAST_WIDTH = 40 };

page page_for(FILE *out) {
  struct winsize window;
  bool narrow = ioctl(fileno(out), TIOCGWINSZ, &window) == 0 && window.ws_col >= LEAST_WIDTH &&
                window.ws_col < USUAL_WIDTH;
  return (page){
      .out = out, .colour = output_has_colour(out), .width = narrow ? window.ws_col : USUAL_WIDTH};
}

static void begin_style(const page *sheet, text_style style) {
  static const char *const codes[] = {"", "\033[1m", "\033[33m", "\033[2m"};
  if (sheet->colour) fputs(codes[style], sheet->out);
}

static void end_line(page *sheet, text_style style) {
  sheet->begun = true;
  fputs(sheet->colour && style != STYLE_PLAIN ? "\033[0m\n" : "\n", sheet->out);
}

static char *safe_text(const char *format, va_list arguments) {
  char *text = format_text_list(format, arguments), *safe = text_for_terminal(text);
  free(text);
  return safe;
}

void page_line(page *sheet, text_style style, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = safe_text(format, arguments);
  va_end(arguments);
  begin_style(sheet, style);
  fputs(text, sheet->out);
  end_line(sheet, style);
  free(text);
}

void page_paragraph(page *sheet, text_style style, const char *bullet, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = safe_text(format, arguments);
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

void page_table(page *sheet, const char *alignment) {
  if (sheet->begun) fputc('\n', sheet->out);
  sheet->alignment = alignment;
  sheet->heading_due = true;
  memset(sheet->widths, 0, sizeof sheet->widths);
}

static void print_row(page *sheet, char *const *cells) {
  text_style style = sheet->heading_due ? STYLE_STRONG : STYLE_PLAIN;
  int blanks = 0; /* held back, so that no line ends in them */
  begin_style(sheet, style);
  for (size_t column = 0; sheet->alignment[column]; column++) {
    char side = sheet->alignment[column];
    if (side == '-') continue;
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

static void print_batch(page *sheet) {
  size_t columns = strlen(sheet->alignment);
  for (size_t first = 0; first < sheet->cells.count; first += columns)
    print_row(sheet, sheet->cells.items + first);
  VECTOR_EACH (text, sheet->cells) free(*text);
  sheet->cells.count = 0;
}

void page_row(page *sheet, ...) {
  va_list arguments;
  va_start(arguments, sheet);
  size_t column = 0;
  for (; sheet->alignment[column]; column++) {
    char *text = *VECTOR_ADD(sheet->cells) = text_for_terminal(va_arg(arguments, const char *));
    int width = text_width(text);
    if (width > sheet->widths[column]) sheet->widths[column] = width;
  }
  va_end(arguments);
  if (sheet->cells.count >= BATCH_ROWS * column) print_batch(sheet);
}

void page_table_end(page *sheet) {
  print_batch(sheet);
  free((void *)sheet->cells.items);
  memset(&sheet->cells, 0, sizeof sheet->cells);
}
