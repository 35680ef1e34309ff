/* mpitap list: the runs in a directory. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <string.h>

#include "cli/analyse/run_summary.h"
#include "cli/commands/commands.h"
#include "cli/formats/text/layout.h"
#include "cli/read/pack.h"
#include "cli/support/message.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

static const char help[] =
    "Usage: mpitap list [DIR]\n\n"
    "Lists the runs in a directory (default: the current one), oldest first, and then its packs.\n"
    "Time, state and programs come from up to eight nodes of each run.\n";

static void list_run(page *sheet, const char *path) {
  run *source = run_open(path);
  run_summary seen = {0};
  if (source && run_summarise(source, &seen)) {
    page_row(sheet, human_date(seen.started_ns).text, human_count((uint64_t)seen.ranks).text,
             human_seconds(seen.seconds).text, rank_state_name(seen.state), path, seen.programs);
  } else {
    page_row(sheet, "", "", "", "unreadable", path, "");
  }
  free(seen.programs);
  run_close(source);
}

static int is_pack_name(const struct dirent *entry) {
  return fnmatch("*" PACK_SUFFIX, entry->d_name, 0) == 0;
}

static bool find_runs_and_packs(const char *directory, text_list *paths) {
  struct dirent **packs = NULL;
  int count = scandir(directory, &packs, is_pack_name, versionsort);
  bool is_pack = count < 0 && errno == ENOTDIR;
  if (is_pack) *VECTOR_ADD(*paths) = copy_text(directory);
  bool found = is_pack || run_find_all(directory, "", paths);
  for (int i = 0; i < count; i++) {
    const char *name = packs[i]->d_name;
    *VECTOR_ADD(*paths) =
        strcmp(directory, ".") ? format_text("%s/%s", directory, name) : copy_text(name);
    free(packs[i]);
  }
  free((void *)packs);
  return found;
}

int list_command(int argc, char **argv) {
  static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
  int option = getopt_long(argc, argv, ":h", options, NULL);
  if (option == 'h') return fputs(help, stdout) < 0 ? STATUS_FAILED : STATUS_DONE;
  if (option != -1) return option_error(option, argv);
  if (argc - optind > 1) return usage_error("list", "name one directory, not %d", argc - optind);

  const char *directory = argv[optind] ? argv[optind] : ".";
  text_list paths = {0};
  if (!find_runs_and_packs(directory, &paths)) return STATUS_FAILED;
  if (!paths.count) {
    message("there is no run in %s", argv[optind] ? directory : "the current directory");
    return STATUS_DONE;
  }
  page sheet = page_for(stdout);
  page_table(&sheet, "lrrlll");
  page_row(&sheet, "Started", "Ranks", "Time", "State", "Run", "Programs");
  VECTOR_EACH (path, paths) list_run(&sheet, *path);
  page_table_end(&sheet);
  text_list_free(&paths);
  return STATUS_DONE;
}
