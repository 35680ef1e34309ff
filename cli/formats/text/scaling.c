/* Runs of several sizes as text: the verdicts, and the tables. */
#include "cli/analyse/scaling/scaling.h"
#include "cli/formats/format.h"
#include "cli/formats/text/tables.h"

enum { FIRST_ROWS = 10 };

static bool has_bounds(const scaling *study) {
  VECTOR_EACH (each, study->runs) {
    if (each->model->ideal.is_bound && !isnan(each->model->ideal.transfer)) return true;
  }
  return false;
}

static void print_text(FILE *out, const document *source, const print_options *options) {
  const scaling *study = source->model;
  text_layout sheet = layout_for(out);
  VECTOR_EACH (text, study->warnings) layout_paragraph(&sheet, STYLE_WARNING, "! ", "%s", *text);
  VECTOR_EACH (verdict, study->verdicts) {
    bool leads = verdict == study->verdicts.items;
    layout_paragraph(&sheet, leads ? STYLE_STRONG : STYLE_PLAIN, leads ? "" : "* ", "%s",
                     verdict->text);
  }
  bool cut = print_tables(&sheet, source, options->all ? ALL_ROWS : FIRST_ROWS);
  if (cut || has_bounds(study)) fputc('\n', out);
  if (has_bounds(study))
    layout_line(&sheet, STYLE_FAINT,
                "Without a trace, serialisation is at most this, and transfer at least.");
  if (cut) layout_line(&sheet, STYLE_FAINT, "--all shows every row.");
}

const output_format scaling_text_format = {"text", .print = print_text};
