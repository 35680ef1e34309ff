/* mpitap info: how this build was made, how a run was made, or what to link or preload. */
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/formats/text/tables.h"
#include "cli/launch/builds.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"
#include "cli/support/options.h"
#include "cli/support/units.h"
#include "cli/tables/report/tables.h"

static const command_syntax syntax = {
    "mpitap info [RUN] [--libs] [--preload]\n\n"
    "Says how this mpitap was built, or with RUN, how that run was made and with which settings.",
    "one run", 0, 1};

static int print_libs(const char *mpi, bool adopt) {
  char *library = library_choose(mpi);
  if (!library) return STATUS_FAILED;
  char *flags = relink_flags(library);
  char *adoption = adopt ? adoption_flags() : NULL;
  if (adoption) printf("%s ", adoption);
  puts(flags);
  FREE_ALL(adoption, flags, library);
  return STATUS_DONE;
}

static int print_preload(void) {
  char *front = front_installed();
  if (!front) {
    message("this install has no front, which comes with the recorder on x86-64 and aarch64");
    return STATUS_FAILED;
  }
  puts(front);
  free(front);
  return STATUS_DONE;
}

static void print_recorders(text_layout *sheet) {
  text_list builds = builds_installed();
  if (!builds.count) layout_row(sheet, "recorder", "none: this install only reads runs");
  VECTOR_EACH (path, builds) {
    char *mpi = build_mpi(*path);
    bool is_default = path == builds.items && builds.count > 1;
    char *text = format_text("%s, for %s%s", *path, mpi, is_default ? " (the default)" : "");
    layout_row(sheet, "recorder", text);
    FREE_ALL(text, mpi);
  }
  text_list_free(&builds);
}

static int print_build(void) {
  text_layout sheet = layout_for(stdout);
  layout_table(&sheet, "ll");
  layout_row(&sheet, "mpitap", MPITAP_VERSION);
  layout_row(&sheet, "built with", MPITAP_BUILD);
  layout_row(&sheet, "run format", human_count(FORMAT_VERSION).text);
  print_recorders(&sheet);
  for (const feature *entry = feature_table; entry < feature_table + FEATURE_COUNT; entry++) {
    char *text =
        format_text(entry->present ? "%s (%s)" : "%s (needs %s)", entry->purpose, entry->package);
    layout_row(&sheet, entry->present ? "has" : "lacks", text);
    free(text);
  }
  layout_table_end(&sheet);
  return STATUS_DONE;
}

static void print_facts(const profile *model) {
  document facts = report_document(model);
  facts.tables = (const data_table *const[]){&run_table, &settings_table, NULL};
  text_layout sheet = layout_for(stdout);
  print_figures(&sheet, &facts, "Run", model->run.path);
  print_tables(&sheet, &facts, ALL_ROWS);
}

static int print_run(const char *argument) {
  run *source = run_open(argument);
  profile *model = source ? profile_build(source, &(profile_options){.skip_trace = true}) : NULL;
  int status = model ? STATUS_DONE : STATUS_FAILED;
  if (model) print_facts(model);
  profile_destroy(model);
  run_close(source);
  return status;
}

int info_command(int argc, char **argv) {
  bool libs = false, adopt = false, preload = false;
  const char *mpi = NULL;
  const command_option options[] = {
      {"libs", 0, NULL, read_flag, &libs,
       "print only the flags that link a program with mpitap; they go after\n"
       "its objects: mpif90 model.o $(mpitap info --libs)"},
      {"mpi", 0, "NAME", read_text, &mpi, "with --libs: link the build for this MPI, and no other"},
      {"adopt-timers", 0, NULL, read_flag, &adopt,
       "with --libs: also record the regions of a static DrHook, GPTL or ESMF"},
      {"preload", 0, NULL, read_flag, &preload,
       "print only the library for LD_PRELOAD that is safe in any process"},
      {0}};
  int status;
  char **runs = options_parse(&syntax, options, argc, argv, &status);
  if (!runs) return status;
  if (libs && preload) return usage_error("info", "give --libs or --preload, not both");
  if ((libs || preload) && *runs)
    return usage_error("info", "--%s takes no run", libs ? "libs" : "preload");
  if (mpi && !libs) return usage_error("info", "--mpi needs --libs");
  if (adopt && !libs) return usage_error("info", "--adopt-timers needs --libs");
  if (libs) return print_libs(mpi, adopt);
  if (preload) return print_preload();
  return *runs ? print_run(*runs) : print_build();
}
