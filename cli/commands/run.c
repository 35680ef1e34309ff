/* mpitap run: starts a job with the library in every rank, and says afterwards how it went. */
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/launch/builds.h"
#include "cli/launch/environment.h"
#include "cli/launch/forward.h"
#include "cli/launch/job.h"
#include "cli/launch/options.h"
#include "cli/launch/outcome.h"
#include "cli/launch/plugins.h"
#include "cli/support/message.h"
#include "core/base/format.h"

/* Such as 20240301-140509-a1b2c3: sorts by time, and differs between jobs of the same second. */
static char *new_token(void) {
  time_t now = time(NULL);
  char date[32];
  strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&now));
  unsigned salt;
  if (getentropy(&salt, sizeof salt) != 0) salt = (unsigned)getpid();
  return format_text("%s-%06x", date, salt & 0xffffff);
}

static int run_job(const launch_options *options, const command_facts *facts, const char *library,
                   const text_list *loader) {
  variable_take(TOKEN_VARIABLE, new_token());
  launched_job job = {.command = options->command,
                      .facts = facts,
                      .library = library,
                      .output = getenv(setting_table[SETTING_OUTPUT].variable),
                      .token = getenv(TOKEN_VARIABLE),
                      .hang_after = options->hang_after};
  if (launch_switch(SETTING_VERBOSE)) message("preloading %s", library);
  text_list command = forward_variables(options->command, facts, loader);
  job_hooks hooks = {&job, job.hang_after > 0 ? outcome_watch : NULL, outcome_interrupted};
  job_result result = job_run(command.items, &hooks);
  if (result.started) outcome_print(&job, &result);
  text_list_free(&command);
  return result.status;
}

int run_command(int argc, char **argv) {
  launch_options options;
  int status;
  if (!launch_options_parse(LAUNCH_RUN, argc, argv, &options, &status)) return status;
  command_facts facts = command_examine(options.command);
  char *library = library_choose(options.mpi);
  text_list loader = {0};
  status = STATUS_FAILED;
  if (library && plugins_try(options.mpi ? options.mpi : facts.mpi) &&
      preload_library(library, facts.sanitized, &loader))
    status = run_job(&options, &facts, library, &loader);
  text_list_free(&loader);
  free(library);
  command_facts_free(&facts);
  return status;
}
