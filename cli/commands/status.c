/* mpitap status: where each rank is now, or was when it died. */
#include <getopt.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/formats/status.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"
#include "cli/support/sleep.h"
#include "core/base/settings.h"

static const char help[] =
    "Usage: mpitap status [RUN] [OPTIONS]\n"
    "\n"
    "Shows where each rank is now, or was when it died, and looks for deadlocks, mismatched\n"
    "collectives and waits for ranks that are gone. RUN is a run, or a directory whose newest run\n"
    "is meant; the default is the current directory.\n"
    "\n"
    "  --format text|json  [text]\n"
    "  --ranks LIST        each thread of these ranks, such as 0,4-7, with all its requests\n"
    "  --all               every place and every node, not only a screenful\n"
    "  --watch[=SECONDS]   show it again and again until the job ends [2]\n";

typedef struct request {
  const char *run;
  bool json, all;
  rank_list ranks;
  double interval; /* 0: once */
} request;

static int take_option(request *asked, int flag, char **argv) {
  switch (flag) {
    case 'f':
      asked->json = !strcasecmp(optarg, "json");
      if (asked->json || !strcasecmp(optarg, "text")) return STATUS_DONE;
      return usage_error(argv[0], "--format must be text or json, not '%s'", optarg);
    case 'r':
      if (rank_list_parse(&asked->ranks, optarg)) return STATUS_DONE;
      return usage_error(argv[0], "--ranks must be a list such as 0,4-7, not '%s'", optarg);
    case 'w':
      if (setting_parse(SETTING_FLUSH, optarg ? optarg : "2", &asked->interval)) return STATUS_DONE;
      return usage_error(argv[0], "--watch must be %s, not '%s'",
                         setting_table[SETTING_FLUSH].expected, optarg);
    case 'a': asked->all = true; return STATUS_DONE;
    default: return option_error(flag, argv);
  }
}

static bool selects_a_rank(const request *asked, const job_status *job) {
  if (asked->ranks.count == 0 || job->groups.count > 0) return true;
  message("--ranks names no rank that %s has a record of; it has %d ranks", job->source->path,
          job->world_size);
  return false;
}

static void print_once(const request *asked, const job_status *job, bool again) {
  if (asked->json) {
#if HAVE_JANSSON
    print_status_json(stdout, job, asked->ranks.count ? &asked->ranks : NULL);
#endif
    return;
  }
  if (asked->interval > 0)
    fputs(isatty(STDOUT_FILENO) ? "\033[H\033[2J" : again ? "\n" : "", stdout);
  print_status(stdout, job, asked->all || asked->ranks.count ? STATUS_WHOLE : STATUS_BRIEF);
}

/* It stays with the run that it found first, and opens that anew to see nodes that joined. */
static int show(const request *asked) {
  status_options options = {.only = asked->ranks.count ? &asked->ranks : NULL};
  char *path = NULL;
  for (;;) {
    run *source = run_open(path ? path : asked->run);
    job_status *job = source ? status_build(source, &options) : NULL;
    bool shown = job && selects_a_rank(asked, job);
    if (shown) print_once(asked, job, path != NULL);
    bool goes_on =
        shown && asked->interval > 0 && job->in_state[RANK_RUNNING] > 0 && fflush(stdout) == 0;
    if (goes_on && !path) path = copy_text(source->path);
    status_destroy(job);
    if (source) run_close(source);
    if (!goes_on) {
      free(path);
      return shown ? STATUS_DONE : STATUS_FAILED;
    }
    sleep_seconds(asked->interval);
  }
}

int status_command(int argc, char **argv) {
  static const struct option flags[] = {
      {"format", required_argument, NULL, 'f'}, {"ranks", required_argument, NULL, 'r'},
      {"watch", optional_argument, NULL, 'w'},  {"all", no_argument, NULL, 'a'},
      {"help", no_argument, NULL, 'h'},         {0}};
  request asked = {0};
  int status = STATUS_DONE, flag = 0;
  while (status == STATUS_DONE && (flag = getopt_long(argc, argv, ":h", flags, NULL)) != -1 &&
         flag != 'h')
    status = take_option(&asked, flag, argv);
  if (flag == 'h') {
    fputs(help, stdout);
  } else if (status == STATUS_DONE && argc - optind > 1) {
    status = usage_error(argv[0], "it reads one run, so '%s' is one too many", argv[optind + 1]);
  } else if (status == STATUS_DONE) {
    asked.run = argv[optind];
    status = asked.json && !feature_require(FEATURE_JANSSON) ? STATUS_FAILED : show(&asked);
  }
  rank_list_free(&asked.ranks);
  return status;
}
