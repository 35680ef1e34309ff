#include "cli/support/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/support/message.h"

FILE *output_open(const char *path) {
  if (!path || !strcmp(path, "-")) return stdout;
  FILE *out = fopen(path, "we");
  if (!out) message("cannot write %s (%s); choose another place with -o", path, strerror(errno));
  return out;
}

bool output_close(FILE *out, const char *path) {
  const char *name = out == stdout ? "standard output" : path;
  bool failed = ferror(out);
  if (out == stdout ? fflush(out) : fclose(out)) failed = true;
  if (failed) message("cannot write %s (%s); the output is incomplete", name, strerror(errno));
  return !failed;
}

bool output_has_colour(FILE *out) {
  const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(fileno(out)) && !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0;
}
