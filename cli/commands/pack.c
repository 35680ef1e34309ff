/* mpitap pack */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/formats/pack.h"
#include "cli/support/feature.h"
#include "cli/support/files.h"
#include "cli/support/message.h"
#include "cli/support/options.h"
#include "cli/support/output.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

static const command_syntax syntax = {
    "mpitap pack [RUN] [OPTIONS]\n\n"
    "Makes one compressed file of a run, with its call sites resolved. Every command reads that\n"
    "file as a RUN, on a machine that has neither the program nor MPI.\n"
    "RUN is a run, or a directory whose newest run is meant (default: the current one).",
    "one run", 0, 1};

#if HAVE_ZSTD

static bool may_write(const run *source, const char *path) {
  if (!strcmp(path, "-") && isatty(STDOUT_FILENO))
    message("a pack is not text for a terminal; redirect it, or name a file with -o");
  else if (is_same_file(path, source->path))
    message("%s is the run itself; choose another name with -o", path);
  else
    return true;
  return false;
}

/* Writes beside a plain file and then renames, so that a failure keeps an earlier pack whole. */
static bool write_file(run *source, const char *path, bool with_source) {
  struct stat status;
  bool direct = !strcmp(path, "-") || (lstat(path, &status) == 0 && !S_ISREG(status.st_mode));
  char *draft = direct ? copy_text(path) : format_text("%s.%d.part", path, (int)getpid());
  FILE *out = output_open(draft);
  bool done = out && pack_write(source, with_source, out);
  if (out && !output_close(out, path)) done = false;
  if (done && !direct && rename(draft, path) != 0) {
    message("cannot write %s (%s); choose another place with -o", path, strerror(errno));
    done = false;
  }
  if (out && !done && !direct) unlink(draft);
  free(draft);
  return done;
}

static bool pack_run(const char *argument, const char *output, bool with_source) {
  run *source = run_open(argument);
  if (!source) return false;
  /* The id of a packed run is a stranger's text, and must not choose the directory. */
  char *path = output ? copy_text(output)
                      : format_text(RUN_DIRECTORY_PREFIX "%s" PACK_SUFFIX, base_name(source->id));
  bool done = may_write(source, path) && write_file(source, path, with_source);
  VECTOR_EACH (warning, source->warnings) message("%s", *warning);
  struct stat status;
  if (done && strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode))
    message("packed %s into %s (%s)", source->path, path, human_bytes((double)status.st_size).text);
  free(path);
  run_close(source);
  return done;
}

#else

static bool pack_run(const char *argument, const char *output, bool with_source) {
  (void)argument, (void)output, (void)with_source;
  return feature_require(FEATURE_ZSTD);
}

#endif

int pack_command(int argc, char **argv) {
  const char *output = NULL;
  bool no_source = false;
  const command_option options[] = {
      {"output", 'o', "FILE", read_text, (void *)&output,
       "where to write; - is standard output (default: mpitap-ID" PACK_SUFFIX ")"},
      {"no-source", 0, NULL, read_flag, &no_source,
       "leave out the lines of source around each call site"},
      {0},
  };
  int status;
  char **operands = options_parse(&syntax, options, argc, argv, &status);
  if (!operands) return status;
  return pack_run(operands[0], output, !no_source) ? STATUS_DONE : STATUS_FAILED;
}
