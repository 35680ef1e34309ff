/* mpitap diff: what changed from one run to another. */
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "cli/support/units.h"
#include "cli/tables/comparison.h"

enum { STATUS_SLOWER = 3 };

static const command_syntax syntax = {
    "mpitap diff RUN RUN [OPTIONS]\n\n"
    "Says what changed from the first run to the second, largest change first.\n"
    "RUN is a run, a packed run, or a directory whose newest run is meant.",
    "two runs", 2, 2};

static const char *read_percent(void *target, const char *value) {
  char *end;
  double percent = *(double *)target = strtod(value, &end);
  bool valid = end > value && !strcmp(end, *end ? "%" : "") && isfinite(percent) && percent >= 0;
  return valid ? NULL : "a percentage from 0, as in 2.5";
}

/* A run that crashed early is short, and must not pass for a fast one. */
static int judge(const comparison *result, double most_percent) {
  bool before_whole = ran_to_its_end(result->runs[BEFORE]);
  if (before_whole && result->share * 100 > most_percent) {
    message("the second run is %s slower, which is above the limit of %g%%",
            human_percent(result->share).text, most_percent);
    return STATUS_SLOWER;
  }
  if (!before_whole || !ran_to_its_end(result->runs[AFTER]))
    message("--fail-above cannot judge %s, which did not finish or is damaged",
            result->runs[before_whole ? AFTER : BEFORE]->run.path);
  else if (isnan(result->share))
    message("--fail-above cannot judge against %s, which has no run time",
            result->runs[BEFORE]->run.path);
  else
    return STATUS_DONE;
  return STATUS_FAILED;
}

static int compare(const profile *before, const profile *after, const printing *how,
                   double most_percent) {
  comparison result = compare_profiles(before, after);
  int status = print_document(how, comparison_document(&result)) ? STATUS_DONE : STATUS_FAILED;
  if (status == STATUS_DONE && !isnan(most_percent)) status = judge(&result, most_percent);
  comparison_free(&result);
  return status;
}

int diff_command(int argc, char **argv) {
  printing how = PRINTING_OF(COMPARISON_FORMATS);
  double most_percent = NAN;
  const command_option options[] = {
      {"all", 'a', NULL, read_flag, &how.options.all,
       "every row, and not only the largest changes"},
      format_option(&how),
      output_option(&how),
      {"fail-above", 0, "PERCENT", read_percent, &most_percent,
       "exit with 3 if the second run is slower by more than that"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  if (!operands) return status;
  if (!can_print(&how)) return STATUS_FAILED;
  const profile_options without_trace = {.skip_trace = true};
  run *first = run_open(operands[BEFORE]);
  run *second = first ? run_open(operands[AFTER]) : NULL;
  profile *before = second ? profile_build(first, &without_trace) : NULL;
  profile *after = before ? profile_build(second, &without_trace) : NULL;
  status = after ? compare(before, after, &how, most_percent) : STATUS_FAILED;
  profile_destroy(after);
  profile_destroy(before);
  run_close(second);
  run_close(first);
  return status;
}
