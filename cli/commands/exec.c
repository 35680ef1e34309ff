/* mpitap exec: becomes the program, with the library preloaded. */
#include "cli/commands/commands.h"
#include "cli/launch/builds.h"
#include "cli/launch/environment.h"
#include "cli/launch/job.h"
#include "cli/launch/options.h"
#include "cli/launch/programs.h"
#include "cli/support/message.h"

int exec_command(int argc, char **argv) {
  launch_options options;
  int status;
  if (!launch_options_parse(LAUNCH_EXEC, argc, argv, &options, &status)) return status;
  command_facts facts = command_examine(options.command);
  char *library = library_choose(options.mpi);
  text_list changed = {0};
  bool ready = library && preload_library(library, facts.sanitized, &changed);
  text_list_free(&changed);
  free(library);
  command_facts_free(&facts);
  return ready ? job_become(options.command) : STATUS_FAILED;
}
