/* mpitap list: the runs in a directory. */
#include <errno.h>

#include "cli/analyse/run_summary.h"
#include "cli/commands/commands.h"
#include "cli/formats/text/layout.h"
#include "cli/read/pack.h"
#include "cli/read/run.h"
#include "cli/support/files.h"
#include "cli/support/message.h"
#include "cli/support/options.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

static const command_syntax syntax = {
    "mpitap list [DIR]\n\n"
    "Lists the runs in a directory (default: the current one), oldest first, and then its packs.\n"
    "Time, state and programs come from up to eight nodes of each run.",
    "one directory", 0, 1};

static void list_run(text_layout *sheet, const char *path) {
  run *source = run_open(path);
  run_summary seen = {0};
  if (source && run_summarise(source, &seen)) {
    layout_row(sheet, human_date(seen.started_ns).text, human_count((uint64_t)seen.ranks).text,
               human_seconds(seen.seconds).text, rank_state_name(seen.state), path, seen.programs);
  } else {
    layout_row(sheet, "", "", "", "unreadable", path, "");
  }
  free(seen.programs);
  run_close(source);
}

static bool find_runs_and_packs(const char *directory, text_list *paths) {
  text_list packs = {0};
  bool is_pack = !list_directory(directory, "*" PACK_SUFFIX, &packs) && errno == ENOTDIR;
  if (is_pack) *VECTOR_ADD(*paths) = copy_text(directory);
  bool found = is_pack || run_find_all(directory, "", paths);
  VECTOR_EACH (name, packs) *VECTOR_ADD(*paths) = join_path(directory, *name);
  text_list_free(&packs);
  return found;
}

int list_command(int argc, char **argv) {
  int status;
  char **operands = options_parse(&syntax, &(command_option){0}, argc, argv, &status);
  if (!operands) return status;
  const char *directory = operands[0] ? operands[0] : ".";
  text_list paths = {0};
  if (!find_runs_and_packs(directory, &paths)) return STATUS_FAILED;
  if (!paths.count) {
    message("there is no run in %s", operands[0] ? directory : "the current directory");
    return STATUS_DONE;
  }
  text_layout sheet = layout_for(stdout);
  layout_table(&sheet, "lrrlll");
  layout_row(&sheet, "Started", "Ranks", "Time", "State", "Run", "Programs");
  VECTOR_EACH (path, paths) list_run(&sheet, *path);
  layout_table_end(&sheet);
  text_list_free(&paths);
  return STATUS_DONE;
}
