/* mpitap scaling: one table over runs of different sizes. */
#include "cli/tables/scaling.h"
#include "cli/commands/commands.h"
#include "cli/commands/division.h"
#include "cli/commands/printing.h"

enum { MOST_RUNS = 1000 };

static const command_syntax syntax = {
    "mpitap scaling RUN RUN... [OPTIONS]\n\n"
    "Gives the speed-up and the efficiency of runs of different sizes, and says what stops "
    "scaling.\nRUN is a run, a packed run, or a directory whose newest run is meant.",
    "two or more runs, up to 1,000", 2, MOST_RUNS};

static bool print_study(profile *const *models, size_t count, bool weak, const printing *how) {
  scaling study = scaling_analyse(models, count, weak);
  bool done = print_document(how, scaling_document(&study));
  VECTOR_EACH (text, study.warnings) {
    if (!prints_to_reader(how)) message("%s", *text);
  }
  scaling_free(&study);
  return done;
}

static int study_runs(char **operands, const profile_options *asked, bool weak,
                      const printing *how) {
  if (!knows_table(how, "scaling", scaling_document(or_blank(NULL)))) return STATUS_USAGE;
  if (!can_print(how)) return STATUS_FAILED;
  VECTOR(profile *) models = {0};
  for (; *operands; operands++) {
    run *source = run_open(*operands);
    profile *model = source ? profile_build(source, asked) : NULL;
    if (!model) {
      run_close(source);
      break;
    }
    *VECTOR_ADD(models) = model;
  }
  bool done = !*operands && print_study(models.items, models.count, weak, how);
  VECTOR_EACH (model, models) {
    run *source = (*model)->source;
    profile_destroy(*model);
    run_close(source);
  }
  free((void *)models.items);
  return done ? STATUS_DONE : STATUS_FAILED;
}

int scaling_command(int argc, char **argv) {
  printing how = PRINTING_OF(SCALING_FORMATS);
  profile_options asked = {0};
  bool weak = false;
  const command_option options[] = {
      {"weak", 0, NULL, read_flag, &weak, "the problem grew with the ranks"},
      {"all", 'a', NULL, read_flag, &how.options.all, "every row and column"},
      format_option(&how),
      output_option(&how),
      {"table", 0, "NAME", read_text, (void *)&how.options.table,
       "only this table of the CSV, such as runs or parts"},
      {"servers", 0, "NAMES", read_servers, &asked.division,
       "keep these components out of the factors and the split"},
      {"no-trace", 0, NULL, read_flag, &asked.skip_trace, "do not analyse traces, which is faster"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  if (operands) status = study_runs(operands, &asked, weak, &how);
  profile_options_free(&asked);
  return status;
}
