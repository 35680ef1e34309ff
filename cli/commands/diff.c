/* mpitap diff: what changed from one run to another. */
#include <string.h>

#include "cli/analyse/likeness.h"
#include "cli/analyse/named_changes.h"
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

static const char *read_name(void *target, const char *value) {
  *VECTOR_ADD(*(text_list *)target) = copy_text(value);
  return NULL;
}

typedef struct gate {
  double most_percent; /* NAN for no gate */
  text_list names;     /* none for the whole run */
} gate;

static int judge_whole(const comparison *result, double most_percent) {
  if (isnan(result->share)) {
    message("--fail-above cannot judge against %s, which has no run time",
            result->runs[BEFORE]->run.path);
    return STATUS_FAILED;
  }
  if (result->share * 100 <= most_percent) return STATUS_DONE;
  message("the second run is %s slower, which is above the limit of %g%%",
          human_percent(result->share).text, most_percent);
  return STATUS_SLOWER;
}

static int judge_part(const named_change *part, double most_percent) {
  if (part->doubt) {
    message("--fail-above cannot judge %s, which %s", part->label, part->doubt);
    return STATUS_FAILED;
  }
  double before = part->seconds[BEFORE], after = part->seconds[AFTER];
  if ((after - before) * 100 <= most_percent * before) return STATUS_DONE;
  if (before > 0)
    message("%s is %s slower (%s, was %s), which is above the limit of %g%%", part->label,
            human_percent(after / before - 1).text, human_seconds(after).text,
            human_seconds(before).text, most_percent);
  else
    message("%s takes %s, and took no time in the first run", part->label,
            human_seconds(after).text);
  return STATUS_SLOWER;
}

/* What is too slow fails the gate, whatever else could not be judged. */
static int worse_of(int status, int other) { return status > other ? status : other; }

static int judge_parts(const comparison *result, const gate *limit) {
  int status = STATUS_DONE;
  VECTOR_EACH (name, limit->names) {
    named_changes parts = changes_named(result, *name);
    VECTOR_EACH (part, parts) status = worse_of(status, judge_part(part, limit->most_percent));
    named_changes_free(&parts);
  }
  return status;
}

/* A run that crashed early is short, and must not pass for a fast one. */
static int judge(const comparison *result, const gate *limit) {
  int side = ran_to_its_end(result->runs[BEFORE]) ? AFTER : BEFORE, status = STATUS_DONE;
  if (side == AFTER)
    status =
        limit->names.count ? judge_parts(result, limit) : judge_whole(result, limit->most_percent);
  if (status != STATUS_DONE || ran_to_its_end(result->runs[side])) return status;
  message("--fail-above cannot judge %s, which did not finish or is damaged",
          result->runs[side]->run.path);
  return STATUS_FAILED;
}

static bool knows_names(const comparison *result, const gate *limit) {
  bool known = true;
  VECTOR_EACH (name, limit->names) {
    named_changes parts = changes_named(result, *name);
    if (!parts.count)
      message(
          "--on %s: the runs have no region, component, sampled routine or MPI function of "
          "that name; --all lists them",
          *name);
    known &= parts.count > 0;
    named_changes_free(&parts);
  }
  return known;
}

static int compare(const profile *before, const profile *after, const printing *how,
                   const gate *limit) {
  comparison result = compare_profiles(before, after);
  int status = STATUS_USAGE;
  if (knows_names(&result, limit))
    status = print_document(how, comparison_document(&result)) ? STATUS_DONE : STATUS_FAILED;
  if (result.programs_differ && !prints_to_reader(how)) message("%s", result.warnings.items[0]);
  if (status == STATUS_DONE && !isnan(limit->most_percent)) status = judge(&result, limit);
  comparison_free(&result);
  return status;
}

static int diff(char **operands, const printing *how, const gate *limit) {
  if (limit->names.count && isnan(limit->most_percent))
    return usage_error("diff", "--on needs --fail-above");
  if (!can_print(how)) return STATUS_FAILED;
  const profile_options without_trace = {.skip_trace = true};
  run *first = run_open(operands[BEFORE]);
  run *second = first ? run_open(operands[AFTER]) : NULL;
  profile *before = second ? profile_build(first, &without_trace) : NULL;
  profile *after = before ? profile_build(second, &without_trace) : NULL;
  int status = after ? compare(before, after, how, limit) : STATUS_FAILED;
  profile_destroy(after);
  profile_destroy(before);
  run_close(second);
  run_close(first);
  return status;
}

int diff_command(int argc, char **argv) {
  printing how = PRINTING_OF(COMPARISON_FORMATS);
  gate limit = {.most_percent = NAN};
  const command_option options[] = {
      {"all", 'a', NULL, read_flag, &how.options.all,
       "every row, and not only the largest changes"},
      format_option(&how),
      output_option(&how),
      {"fail-above", 0, "PERCENT", read_percent, &limit.most_percent,
       "exit with 3 if the second run is slower by more than that"},
      {"on", 0, "NAME", read_name, &limit.names,
       "judge this region, component, routine or MPI function,\nand not the whole run; may be "
       "repeated"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  if (operands) status = diff(operands, &how, &limit);
  text_list_free(&limit.names);
  return status;
}
