/* mpitap report: the profile of a run. */
#include <limits.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/commands/division.h"
#include "cli/commands/printing.h"
#include "cli/tables/report/tables.h"
#include "core/base/settings.h"

enum { LEAST_PAGE_LIMIT = 200 << 10 }; /* the page's own code takes about half of that */

static const command_syntax syntax = {
    "mpitap report [RUN] [OPTIONS]\n\n"
    "Prints the profile of a run, also of one that is still going or was killed.\n"
    "RUN is a run, or a directory whose newest run is meant (default: the current one).",
    "one run", 0, 1};

static const char *read_cores(void *target, const char *value) {
  char *end;
  long cores = strtol(value, &end, 10);
  *(int *)target = (int)cores;
  return !*end && cores > 0 && cores <= INT_MAX ? NULL : "a whole number from 1";
}

/* A size is written as in the settings. */
static const char *read_page_limit(void *target, const char *value) {
  double bytes = 0;
  bool valid = setting_parse(SETTING_TRACE_LIMIT, value, &bytes) && bytes >= LEAST_PAGE_LIMIT;
  *(size_t *)target = valid ? (size_t)bytes : 0;
  return valid ? NULL : "a size from 200K, as in 500K or 25M";
}

static int check_components(const component_options *options) {
  VECTOR_EACH (a, options->components) {
    VECTOR_EACH (b, options->components) {
      VECTOR_EACH (range, a->ranks) {
        if (strcmp(a->name, b->name) != 0 && rank_list_contains(&b->ranks, range->first))
          return usage_error("report", "--components puts rank %d in both %s and %s", range->first,
                             b->name, a->name);
      }
    }
  }
  return STATUS_DONE;
}

static int report(const char *argument, profile_options *asked, const printing *how) {
  if (check_components(&asked->division) ||
      !knows_table(how, "report", report_document(or_blank(NULL))))
    return STATUS_USAGE;
  if (how->options.page_limit && how->format != &html_format)
    return usage_error("report", "--page-limit needs --format html");
  if (!can_print(how)) return STATUS_FAILED;
  if (how->format->prepare) how->format->prepare(asked, &how->options);
  run *source = run_open(argument);
  profile *model = source ? profile_build(source, asked) : NULL;
  bool done = model && print_document(how, report_document(model));
  profile_destroy(model);
  run_close(source);
  return done ? STATUS_DONE : STATUS_FAILED;
}

int report_command(int argc, char **argv) {
  printing how = PRINTING_OF(REPORT_FORMATS);
  profile_options asked = {0};
  const command_option options[] = {
      {"all", 'a', NULL, read_flag, &how.options.all,
       "everything, with message sizes, ranks and peers"},
      format_option(&how),
      output_option(&how),
      {"table", 0, "NAME", read_text, (void *)&how.options.table,
       "only this table of the CSV, such as regions or calls"},
      {"ranks", 0, "LIST", read_ranks, &asked.ranks, "only these ranks, as in 0,4-7"},
      {"components", 0, "SPLIT", read_components, &asked.division,
       "divide the ranks, as in atm=0-47,oce=48-63"},
      {"servers", 0, "NAMES|LIST", read_servers, &asked.division,
       "keep these components or ranks out of the job's figures"},
      {"cores", 0, "N", read_cores, &asked.cores,
       "the job's cores, for core hours (default: one a thread)"},
      {"no-trace", 0, NULL, read_flag, &asked.skip_trace,
       "do not analyse the trace, which is faster"},
      {"no-source", 0, NULL, read_flag, &how.options.no_source,
       "leave the lines around call sites out of the HTML"},
      {"page-limit", 0, "SIZE", read_page_limit, &how.options.page_limit,
       "the most that the HTML may take (default: 10M)"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  if (operands) status = report(operands[0], &asked, &how);
  profile_options_free(&asked);
  return status;
}
