/* Finds out why a job left no run. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/launch/builds.h"
#include "cli/launch/outcome.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

/* Why no run can be made in `output`, as an errno; or 0. */
static int output_trouble(const char *output) {
  char *path = copy_text(output);
  while (access(path, F_OK) != 0 && errno == ENOENT && strrchr(path, '/') > path)
    *strrchr(path, '/') = '\0';
  /* Only trying tells: access() lets root write anywhere, and knows of no quota. */
  char *inside = format_text("%s/.mpitap.XXXXXX", path);
  int trouble = mkdtemp(inside) ? 0 : errno;
  if (!trouble) rmdir(inside);
  free(inside);
  free(path);
  return trouble;
}

static const char *static_program(const command_facts *facts) {
  VECTOR_EACH (path, facts->others) {
    if (has_static_mpi(*path)) return *path;
  }
  return NULL;
}

void outcome_explain_nothing(const launch *job, int status) {
  int trouble = output_trouble(job->output);
  const char *program = job->facts->program, *is_static = static_program(job->facts);
  char *flags = relink_flags(job->library);
  if (trouble) {
    message("nothing was recorded: cannot write %s (%s); choose a writable directory with -o",
            job->output, strerror(trouble));
  } else if (!strcmp(base_name(job->command[0]), "sbatch")) {
    message(
        "nothing was recorded yet, as sbatch only queues the job; use 'mpitap report' when it "
        "has run, or put 'mpitap run' inside its script");
  } else if (is_static) {
    char *directory =
        format_text("%.*s", (int)(base_name(job->library) - job->library), job->library);
    message(
        "nothing was recorded: %s has MPI linked in statically, so no library can be put in "
        "between; relink it with this after its objects and before MPI: %slibmpitap.a "
        "-pthread -ldl",
        is_static, directory);
    free(directory);
  } else if (program && status != 0) {
    message("nothing was recorded: the job ended with status %d, and no rank left a run in %s",
            status, job->output);
  } else {
    if (program)
      message(
          "nothing was recorded: %s did not call MPI_Init, lost LD_PRELOAD or MPITAP_OUTPUT on "
          "its way, or ran on nodes that do not share %s",
          program, job->output);
    else
      message(
          "nothing was recorded: the command started no program that calls MPI_Init from a "
          "shared MPI library, or it cleared LD_PRELOAD");
    message("to record without preloading, relink with this after the objects: %s", flags);
  }
  free(flags);
}
