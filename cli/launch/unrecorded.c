#include "cli/launch/unrecorded.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/launch/builds.h"
#include "cli/launch/job.h"
#include "cli/support/message.h"
#include "core/base/explained.h"
#include "core/base/settings.h"

bool unrecorded_take_mark(const launched_job *job) {
  char *path = format_text(EXPLAINED_PATH, job->output, job->token);
  bool was_there = unlink(path) == 0;
  free(path);
  return was_there;
}

/* Why no run can be made in `output`, as an errno; or 0. */
static int output_trouble(const char *output) {
  char *path = copy_text(output);
  while (access(path, F_OK) != 0 && errno == ENOENT && strrchr(path, '/') > path)
    *strrchr(path, '/') = '\0';
  /* Only trying tells: access() lets root write anywhere, and knows of no quota. */
  char *inside = format_text("%s/.mpitap.XXXXXX", path);
  int trouble = mkdtemp(inside) ? 0 : errno;
  if (!trouble) rmdir(inside);
  FREE_ALL(inside, path);
  return trouble;
}

static const char *static_program(const command_facts *facts) {
  VECTOR_EACH (path, facts->others) {
    if (has_static_mpi(*path)) return *path;
  }
  return NULL;
}

/* Whether this word of a launcher's command may be a program, rather than belong to an option. It
 * is not known which options take a value, so any word but a path is taken for one. */
static bool may_be_program(char **word, char **first) {
  if (text_matches(*word, "@(-*|+([0-9])|*=*|*,*)")) return false;
  if (word - first >= 2 && text_matches(word[-2], "-?(-)@(*mca|?(g)env)") && !strchr(word[-1], '='))
    return false;
  bool is_last = !word[1] || !strcmp(word[1], ":");
  return is_last || !text_matches(word[-1], "-!(-|*=*)") ||
         (strchr(*word, '/') && access(*word, F_OK));
}

/* The program that a launcher was to start, if it does not exist; or NULL. */
static const char *missing_program(char **command) {
  if (!text_matches(base_name(command[0]), "@(mpiexec*|mpirun*|orterun|prterun|srun|aprun)"))
    return NULL;
  const char *missing = NULL;
  bool found = false;
  for (char **word = command + 1; *word; word++) {
    if (!strcmp(*word, ":") && missing) break;
    char *path = find_executable(*word);
    if (!strcmp(*word, ":")) {
      found = false;
    } else if (!found && path && !text_matches(base_name(path), "@(env|mpitap)")) {
      found = true;
      missing = NULL;
    } else if (!found && !path && !missing && may_be_program(word, command) &&
               strcmp(*word, "exec") != 0 && access(*word, F_OK) != 0) {
      missing = *word;
    }
    free(path);
  }
  return missing;
}

static void explain_failure(const launched_job *job, int status) {
  const char *missing = missing_program(job->command);
  if (missing)
    message("nothing was recorded: the program %s was not found", missing);
  else
    message("nothing was recorded: the job ended with status %d%s, and no rank left a run in %s",
            status, status == STATUS_NOT_FOUND ? ", which says that a command was not found" : "",
            job->output);
}

static void explain_static(const char *program) {
  text_list builds = builds_installed();
  const char *build = builds.count ? builds.items[0] : "";
  message(
      "nothing was recorded: %s has MPI linked in statically, so no library can be put in "
      "between; relink it with the archive for its MPI after its objects and before MPI, such as: "
      "%.*slibmpitap.a -pthread -ldl",
      program, (int)(base_name(build) - build), build);
  text_list_free(&builds);
}

static void explain_silence(const launched_job *job) {
  if (job->facts->program)
    message(
        "nothing was recorded: %s did not call MPI_Init, lost LD_PRELOAD or MPITAP_OUTPUT on "
        "its way, or ran on nodes that do not share %s",
        job->facts->program, job->output);
  else
    message(
        "nothing was recorded: the command started no program that calls MPI_Init from a "
        "shared MPI library, or it cleared LD_PRELOAD");
  char *flags = relink_flags(job->library);
  message("to record without preloading, relink with this after the objects: %s", flags);
  free(flags);
}

void unrecorded_explain(const launched_job *job, int status) {
  if (!settings_enable_mpitap()) {
    message("nothing was recorded, as " ENABLE_VARIABLE " is off");
    return;
  }
  int trouble = output_trouble(job->output);
  const char *is_static = static_program(job->facts);
  if (trouble)
    message("nothing was recorded: cannot write %s (%s); choose a writable directory with -o",
            job->output, strerror(trouble));
  else if (status == 0 && !strcmp(base_name(job->command[0]), "sbatch"))
    message(
        "nothing was recorded yet, as sbatch only queues the job; use 'mpitap report' when it "
        "has run, or put 'mpitap run' inside its script");
  else if (is_static)
    explain_static(is_static);
  else if (status != 0)
    explain_failure(job, status);
  else
    explain_silence(job);
}
