/* A command's options as rows, from which both its parser and its help are made. */
#ifndef MPITAP_CLI_SUPPORT_OPTIONS_H
#define MPITAP_CLI_SUPPORT_OPTIONS_H

#include <limits.h>
#include <stdbool.h>

#include "cli/support/message.h"

/* Stores the value of an option, which is NULL if none was given. Returns NULL, or for a bad value
 * what it must be, as in "a whole number". */
typedef const char *option_reader(void *target, const char *value);

option_reader read_flag;  /* into a bool */
option_reader read_text;  /* into a const char * */
option_reader read_ranks; /* into a rank_list */

/* A row that has only a name is a heading in the help. */
typedef struct command_option {
  const char *name;
  char letter;       /* or 0 */
  const char *value; /* "FILE"; "[=SECONDS]" if it may be left out; NULL if there is none */
  option_reader *read;
  void *target;
  const char *help; /* may have several lines */
} command_option;

/* With COMMAND_LINE for the most operands, the options end at the first: the rest are its own. */
enum { MOST_OPTIONS = 64, COMMAND_LINE = INT_MAX };

typedef struct command_syntax {
  const char *usage;    /* the help, up to the options */
  const char *operands; /* for a message: "one run" */
  int least_operands, most_operands;
} command_syntax;

/* Reads the arguments from the command's name on. The last option has no name. Gives the operands,
 * which end with NULL; or after the help or a message gives NULL, and sets the exit status. */
char **options_parse(const command_syntax *syntax, const command_option *options, int argc,
                     char **argv, int *status);

#endif
