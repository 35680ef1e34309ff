/* mpitap info: how this build was made, how a run was made, or the flags to relink with. */
#include <getopt.h>
#include <glob.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/formats/text/tables.h"
#include "cli/launch/builds.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"
#include "cli/support/units.h"
#include "cli/tables/report/tables.h"

static const char help[] =
    "Usage: mpitap info [RUN] [--libs]\n\n"
    "Says how this mpitap was built, or with RUN, how that run was made and with which "
    "settings.\n\n"
    "      --libs       print only the flags that link a program with mpitap; they go after\n"
    "                   its objects: mpif90 model.o $(mpitap info --libs)\n"
    "      --mpi NAME   with --libs: for this MPI, of several that are installed\n";

static int print_libs(const char *mpi) {
  char *library = build_choose(&(command_facts){0}, mpi);
  if (!library) return STATUS_FAILED;
  char *flags = relink_flags(library);
  puts(flags);
  free(flags);
  free(library);
  return STATUS_DONE;
}

static void print_recorder(text_layout *sheet, const char *path, bool is_default) {
  char *mpi = linked_mpi(path);
  char *text = format_text("%s, for %s%s", path, mpi ? mpi : "an unknown MPI",
                           is_default ? " (the default)" : "");
  layout_row(sheet, "recorder", text);
  free(text);
  free(mpi);
}

static void print_recorders(text_layout *sheet) {
  char *directory = library_directory();
  char *link = format_text("%s/" LIBRARY_NAME, directory), *usual = realpath(link, NULL);
  char *pattern = format_text("%s/mpitap/*/" LIBRARY_NAME, directory);
  glob_t builds = {0};
  glob(pattern, 0, NULL, &builds);
  if (usual) print_recorder(sheet, link, builds.gl_pathc > 1);
  if (!usual && !builds.gl_pathc)
    layout_row(sheet, "recorder", "none: this install only reads runs");
  for (size_t i = 0; i < builds.gl_pathc; i++) {
    char *real = realpath(builds.gl_pathv[i], NULL);
    if (real && (!usual || strcmp(real, usual) != 0))
      print_recorder(sheet, builds.gl_pathv[i], false);
    free(real);
  }
  globfree(&builds);
  free(pattern);
  free(usual);
  free(link);
  free(directory);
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
  static const struct option options[] = {{"libs", no_argument, NULL, 'l'},
                                          {"mpi", required_argument, NULL, 'm'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
  bool libs = false;
  const char *mpi = NULL;
  for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
    switch (option) {
      case 'l': libs = true; break;
      case 'm': mpi = optarg; break;
      case 'h': fputs(help, stdout); return STATUS_DONE;
      default: return option_error(option, argv);
    }
  }
  if (argc - optind > 1) return usage_error("info", "name one run, not %d", argc - optind);
  if (libs && argv[optind]) return usage_error("info", "--libs takes no run");
  if (mpi && !libs) return usage_error("info", "--mpi needs --libs");
  if (libs) return print_libs(mpi);
  return argv[optind] ? print_run(argv[optind]) : print_build();
}
