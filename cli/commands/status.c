/* mpitap status: where each rank is now, or was when it died. */
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/printing.h"
#include "cli/support/sleep.h"
#include "cli/tables/status.h"
#include "core/base/settings.h"

static const command_syntax syntax = {
    "mpitap status [RUN] [OPTIONS]\n\n"
    "Shows where each rank is now, or was when it died, and looks for deadlocks, mismatched\n"
    "collectives and waits for ranks that are gone. RUN is a run, or a directory whose newest run\n"
    "is meant; the default is the current directory.",
    "one run", 0, 1};

static const char *read_interval(void *target, const char *value) {
  return setting_parse(SETTING_FLUSH, value ? value : "2", target)
             ? NULL
             : setting_table[SETTING_FLUSH].expected;
}

static bool selects_a_rank(const job_status *job) {
  if (job->selected.count) return true;
  message("--ranks names no rank that %s has a record of; it has %d ranks", job->source->path,
          job->world_size);
  return false;
}

/* It stays with the run that it found first, and opens that anew to see nodes that joined. */
static int show(const char *argument, const status_options *asked, const printing *how,
                double interval) {
  char *path = NULL;
  for (;;) {
    run *source = run_open(path ? path : argument);
    job_status *job = source ? status_build(source, asked) : NULL;
    bool shown = job && selects_a_rank(job);
    if (shown && interval > 0 && how->format == &status_text_format)
      fputs(isatty(STDOUT_FILENO) ? "\033[H\033[2J" : path ? "\n" : "", stdout);
    shown = shown && print_document(how, status_document(job));
    bool goes_on = shown && interval > 0 && job->in_state[RANK_RUNNING] > 0;
    if (goes_on && !path) path = copy_text(source->path);
    status_destroy(job);
    run_close(source);
    if (!goes_on) {
      free(path);
      return shown ? STATUS_DONE : STATUS_FAILED;
    }
    sleep_seconds(interval);
  }
}

int status_command(int argc, char **argv) {
  printing how = PRINTING_OF(STATUS_FORMATS);
  rank_list ranks = {0};
  double interval = 0;
  const command_option options[] = {
      {"all", 'a', NULL, read_flag, &how.options.all,
       "every place and every node, not only a screenful"},
      format_option(&how),
      {"ranks", 0, "LIST", read_ranks, &ranks,
       "each thread of these ranks, such as 0,4-7, with all its requests"},
      {"watch", 0, "[=SECONDS]", read_interval, &interval,
       "show it again and again until the job ends (default: every 2 s)"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  status_options asked = {.only = ranks.count ? &ranks : NULL};
  if (asked.only) how.options.all = true;
  if (operands)
    status = can_print(&how) ? show(operands[0], &asked, &how, interval) : STATUS_FAILED;
  rank_list_free(&ranks);
  return status;
}
