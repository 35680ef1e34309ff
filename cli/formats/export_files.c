/* Where each format of an export goes, and what the user is told of it. */
#include <libgen.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/formats/export.h"
#include "cli/support/message.h"
#include "cli/support/output.h"
#include "cli/support/progress.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

/* A browser gives the viewer some 2 GB, and a trace grows up to four times in there. */
static const uint64_t LARGEST_FOR_VIEWER = 500 << 20;

char *perfetto_size_advice(const export_choice *choice, uint64_t bytes) {
  if (bytes <= LARGEST_FOR_VIEWER) return NULL;
  double from = time_seconds(choice->from);
  double to = time_seconds(export_end(choice));
  double share = 0.8 * (double)LARGEST_FOR_VIEWER / (double)bytes;
  return format_text(
      "this trace has %s, and the viewer at ui.perfetto.dev may fail above %s; export a part, such "
      "as --from %.9g --to %.6g, or 1 rank in %.0f with --ranks",
      human_bytes((double)bytes).text, human_bytes((double)LARGEST_FOR_VIEWER).text, from,
      from + share * (to - from), ceil(1 / share));
}

static bool write_text(const export_choice *choice, const char *path) {
  FILE *out = output_open(path);
  if (out) export_text(choice, out);
  progress_end(choice->bar);
  return out && output_close(out, path);
}

#if HAVE_PROTOBUF_C
static bool write_perfetto(const export_choice *choice, const char *output) {
  bool unnamed = !output && isatty(STDOUT_FILENO);
  char *own_path = unnamed ? format_text("trace-%s.pftrace", choice->line->source->id) : NULL;
  const char *path = unnamed ? own_path : output;
  FILE *out = output_open(path);
  uint64_t bytes = out ? export_perfetto(choice, out) : 0;
  progress_end(choice->bar);
  bool done = out && output_close(out, path);
  char *advice = done ? perfetto_size_advice(choice, bytes) : NULL;
  if (done && unnamed) message("wrote %s; open it at https://ui.perfetto.dev", path);
  if (advice) message("%s", advice);
  FREE_ALL(advice, own_path);
  return done;
}
#endif

#if HAVE_OTF2
/* libotf2 would overwrite some files of an archive that is there, and then fail. */
static bool is_free(const char *stem) {
  static const char *const suffixes[] = {".otf2", ".def", ""};
  bool taken = false;
  for (size_t index = 0; index < COUNT_OF(suffixes) && !taken; index++) {
    char *path = format_text("%s%s", stem, suffixes[index]);
    taken = access(path, F_OK) == 0;
    if (taken) message("%s is there already; remove it, or choose another place with -o", path);
    free(path);
  }
  return !taken;
}

static bool write_otf2(const export_choice *choice, const char *output) {
  const char *suffix = output ? strrchr(base_name(output), '.') : NULL;
  bool is_anchor = suffix && suffix != base_name(output) && !strcmp(suffix, ".otf2");
  char *stem = !output     ? format_text("trace-%s/traces", choice->line->source->id)
               : is_anchor ? format_text("%.*s", (int)(suffix - output), output)
                           : format_text("%s/traces", output);
  char *directory = copy_text(stem);
  bool done = is_free(stem) && export_otf2(choice, dirname(directory), base_name(stem));
  progress_end(choice->bar);
  if (done && !output) message("wrote %s.otf2", stem);
  FREE_ALL(directory, stem);
  return done;
}
#endif

bool export_write(export_choice *choice, export_format format, const char *output) {
  bool to_terminal = format == FORMAT_TEXT && !output && isatty(STDOUT_FILENO);
  if (!to_terminal)
    choice->bar = progress_begin("Exporting", merge_bytes(choice->line, &choice->ranks));
#if HAVE_PROTOBUF_C
  if (format == FORMAT_PERFETTO) return write_perfetto(choice, output);
#endif
#if HAVE_OTF2
  if (format == FORMAT_OTF2) return write_otf2(choice, output);
#endif
  return write_text(choice, output);
}
