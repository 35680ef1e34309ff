/* A comparison as text: the verdict, the two runs, and the largest changes. */
#include "cli/analyse/comparison.h"
#include "cli/formats/format.h"
#include "cli/formats/text/tables.h"
#include "cli/support/units.h"

enum { FIRST_ROWS = 5 };

static void print_headline(text_layout *sheet, const comparison *result) {
  if (result->seconds == 0) {
    layout_paragraph(sheet, STYLE_STRONG, "", "The two runs take the same time.");
    return;
  }
  layout_paragraph(sheet, STYLE_STRONG, "", "The second run is %s %s%s%s%s.",
                   human_seconds(fabs(result->seconds)).text,
                   result->seconds > 0 ? "slower" : "faster", isnan(result->share) ? "" : " (",
                   isnan(result->share) ? "" : human_change(result->share, human_percent).text,
                   isnan(result->share) ? "" : ")");
}

static void print_verdict(text_layout *sheet, const comparison *result) {
  const run_facts *before = &result->runs[BEFORE]->run, *after = &result->runs[AFTER]->run;
  print_headline(sheet, result);
  if (before->ranks != after->ranks && !result->programs_differ && !isnan(result->efficiency))
    layout_paragraph(sheet, STYLE_PLAIN, "",
                     "From %s to %s ranks, the speed-up is %s: an efficiency of %s if the problem "
                     "is the same, or %s if it grew with the ranks.",
                     human_count((uint64_t)before->ranks).text,
                     human_count((uint64_t)after->ranks).text, human_number(result->speedup).text,
                     human_percent(result->efficiency).text, human_percent(result->speedup).text);
  if (!isnan(result->outside_seconds + result->mpi_seconds))
    layout_paragraph(sheet, STYLE_PLAIN, "",
                     "Outside MPI %s, in MPI %s. These and the figures below are means a rank.",
                     human_change(result->outside_seconds, human_seconds).text,
                     human_change(result->mpi_seconds, human_seconds).text);
}

static void print_runs(text_layout *sheet, const comparison *result) {
  layout_table(sheet, "lrrrrl");
  layout_row(sheet, "", "Time", "Ranks", "In MPI", "Balance", "Run");
  for (int side = BEFORE; side <= AFTER; side++) {
    const profile *model = result->runs[side];
    layout_row(sheet, side == BEFORE ? "Before" : "After", human_seconds(model->run.seconds).text,
               human_count((uint64_t)model->run.ranks).text,
               human_percent(model->load.mpi_share).text,
               human_percent(model->load.load_balance).text, model->run.path);
  }
  layout_table_end(sheet);
}

static void print_text(FILE *out, const document *source, const print_options *options) {
  const comparison *result = source->model;
  text_layout sheet = layout_for(out);
  size_t said = 0;
  if (result->programs_differ)
    layout_paragraph(&sheet, STYLE_WARNING, "! ", "%s", result->warnings.items[said++]);
  print_verdict(&sheet, result);
  print_runs(&sheet, result);
  bool cut = print_tables(&sheet, source, options->all ? ALL_ROWS : FIRST_ROWS);
  if (cut || result->warnings.count > said) fputc('\n', out);
  for (; said < result->warnings.count; said++)
    layout_paragraph(&sheet, STYLE_WARNING, "! ", "%s", result->warnings.items[said]);
  if (cut) layout_line(&sheet, STYLE_FAINT, "--all shows every row.");
}

const output_format comparison_text_format = {"text", .print = print_text};
