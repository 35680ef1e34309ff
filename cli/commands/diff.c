/* mpitap diff */
#include <getopt.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/formats/comparison.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"
#include "cli/support/output.h"
#include "cli/support/units.h"

enum { STATUS_SLOWER = 3 };

static const char help[] =
    "Usage: mpitap diff RUN RUN [OPTIONS]\n\n"
    "Says what changed from the first run to the second, largest change first.\n"
    "RUN is a run, a packed run, or a directory whose newest run is meant.\n\n"
    "  -a, --all                 every row, and not only the largest changes\n"
    "  -f, --format FORMAT       text (default) or json\n"
    "  -o, --output FILE         write there, and not to standard output\n"
    "      --fail-above PERCENT  exit with 3 if the second run is slower by more than that\n";

typedef struct request {
  char **runs;
  const char *output;
  bool all, json, help;
  double most_percent; /* NAN without a gate */
} request;

static int parse_percent(request *asked, const char *text) {
  char *end;
  asked->most_percent = strtod(text, &end);
  if (end > text && !strcmp(end, *end ? "%" : "") && isfinite(asked->most_percent) &&
      asked->most_percent >= 0)
    return STATUS_DONE;
  return usage_error("diff", "--fail-above must be a percentage from 0, as in 2.5, not '%s'", text);
}

static int parse_option(request *asked, int option, char **argv) {
  switch (option) {
    case 'a': asked->all = true; return STATUS_DONE;
    case 'h': asked->help = true; return STATUS_DONE;
    case 'o': asked->output = optarg; return STATUS_DONE;
    case 'p': return parse_percent(asked, optarg);
    case 'f':
      asked->json = !strcasecmp(optarg, "json");
      if (asked->json || !strcasecmp(optarg, "text")) return STATUS_DONE;
      return usage_error("diff", "--format must be text or json, not '%s'", optarg);
    default: return option_error(option, argv);
  }
}

static int parse_arguments(request *asked, int argc, char **argv) {
  static const struct option options[] = {
      {"all", no_argument, NULL, 'a'},          {"format", required_argument, NULL, 'f'},
      {"output", required_argument, NULL, 'o'}, {"fail-above", required_argument, NULL, 'p'},
      {"help", no_argument, NULL, 'h'},         {0},
  };
  for (int option; (option = getopt_long(argc, argv, ":af:o:h", options, NULL)) != -1;) {
    if (parse_option(asked, option, argv) != STATUS_DONE) return STATUS_USAGE;
  }
  asked->runs = argv + optind;
  if (asked->help || argc - optind == 2) return STATUS_DONE;
  return usage_error("diff", "name two runs, not %d", argc - optind);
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

static int compare(const request *asked, const profile *before, const profile *after) {
  FILE *out = output_open(asked->output);
  if (!out) return STATUS_FAILED;
  comparison result = compare_profiles(before, after);
  if (asked->json)
    print_comparison_json(out, &result);
  else
    print_comparison(out, &result, asked->all);
  int status = output_close(out, asked->output) ? STATUS_DONE : STATUS_FAILED;
  if (status == STATUS_DONE && !isnan(asked->most_percent))
    status = judge(&result, asked->most_percent);
  comparison_free(&result);
  return status;
}

static int diff(const request *asked) {
  if (asked->json && !feature_require(FEATURE_JANSSON)) return STATUS_FAILED;
  const profile_options options = {.skip_trace = true};
  run *first = run_open(asked->runs[BEFORE]);
  run *second = first ? run_open(asked->runs[AFTER]) : NULL;
  profile *before = second ? profile_build(first, &options) : NULL;
  profile *after = before ? profile_build(second, &options) : NULL;
  int status = after ? compare(asked, before, after) : STATUS_FAILED;
  profile_destroy(after);
  profile_destroy(before);
  run_close(second);
  run_close(first);
  return status;
}

int diff_command(int argc, char **argv) {
  request asked = {.most_percent = NAN};
  int status = parse_arguments(&asked, argc, argv);
  if (status != STATUS_DONE) return status;
  if (!asked.help) return diff(&asked);
  fputs(help, stdout);
  return STATUS_DONE;
}
