#include "cli/commands/printing.h"

#include <string.h>

#include "cli/support/output.h"

printing printing_of(const output_format *const *offered) {
  printing how = {offered, .format = offered[0]};
  for (size_t i = 0; offered[i]; i++) {
    size_t used = strlen(how.names);
    const char *before = offered[i + 1] ? ", " : " or ";
    snprintf(how.names + used, sizeof how.names - used, "%s%s", i ? before : "", offered[i]->name);
  }
  return how;
}

static const char *read_format(void *target, const char *name) {
  printing *how = target;
  for (const output_format *const *each = how->offered; *each; each++) {
    how->format = *each;
    if (!strcasecmp(name, how->format->name)) return NULL;
  }
  return how->names;
}

command_option format_option(printing *how) {
  return (command_option){"format", 'f', "FORMAT", read_format, how, how->names};
}

command_option output_option(printing *how) {
  return (command_option){"output",
                          'o',
                          "FILE",
                          read_text,
                          (void *)&how->path,
                          "write there, and not to standard output"};
}

bool knows_table(const printing *how, const char *command, document blank) {
  const char *name = how->options.table;
  if (!name) return true;
  if (how->format != &csv_format) {
    usage_error(command, "--table needs --format csv");
    return false;
  }
  text_builder names;
  FILE *out = text_begin(&names);
  bool found = false;
  for (const data_table *const *part = blank.tables; *part; part++) {
    if (!has_named_columns(&blank, *part)) continue;
    fprintf(out, "%s%s", part > blank.tables ? ", " : "", (*part)->name);
    found |= !strcmp(name, (*part)->name);
  }
  text_end(&names);
  if (!found) usage_error(command, "there is no table '%s', only %s", name, names.text);
  free(names.text);
  return found;
}

bool can_print(const printing *how) {
  return how->format->print || how->format->compose || feature_require(how->format->needs);
}

bool print_document(const printing *how, document source) {
  const output_format *format = how->format;
  char *text = format->compose ? format->compose(&source, &how->options) : NULL;
  FILE *out = text || format->print ? output_open(how->path) : NULL;
  if (out && text) fputs(text, out);
  if (out && !text) format->print(out, &source, &how->options);
  free(text);
  return out && output_close(out, how->path);
}
