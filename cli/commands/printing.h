/* The options that say how a command prints its document, and where. */
#ifndef MPITAP_CLI_COMMANDS_PRINTING_H
#define MPITAP_CLI_COMMANDS_PRINTING_H

#include "cli/formats/format.h"
#include "cli/support/options.h"

typedef struct printing {
  const output_format *const *offered; /* up to a NULL */
  const output_format *format;
  char names[128];  /* of those offered: "text, json or csv" */
  const char *path; /* NULL for standard output */
  print_options options;
} printing;

/* Starts with the default of a list such as REPORT_FORMATS, and lasts as long as the block. */
#define PRINTING_OF(list) printing_of((const output_format *const[]){list(FORMAT_ADDRESS) NULL})
printing printing_of(const output_format *const *offered);

command_option format_option(printing *how);
command_option output_option(printing *how);

/* Whether text goes to standard output, where a person will see its warnings. */
static inline bool prints_to_reader(const printing *how) {
  return how->format == how->offered[0] && !how->path;
}

/* These are false after a message. Ask the first two before any long work; `blank` is the command's
 * document over a model that is all zero. */
bool knows_table(const printing *how, const char *command, document blank);
bool can_print(const printing *how);
bool print_document(const printing *how, document source);

#endif
