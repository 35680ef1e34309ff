/* Hands the command line to one of the commands. The locale stays "C", so that numbers are read
 * and written alike everywhere. */
#include <stdio.h>
#include <string.h>

#include "cli/commands/commands.h"
#include "cli/support/message.h"
#include "cli/support/output.h"

typedef struct command {
  const char *name;
  int (*function)(int argc, char **argv);
  const char *purpose;
} command;

#define COMMAND_ROW(name, purpose) {#name, name##_command, purpose},
static const command commands[] = {COMMANDS(COMMAND_ROW){0}};

static void print_help(FILE *out) {
  fputs("Usage: mpitap COMMAND [ARGUMENTS]\n\n", out);
  fputs("Tells where an MPI program's time went, who waited for whom, and where it hung.\n\n", out);
  for (const command *entry = commands; entry->name; entry++)
    fprintf(out, "  %-8s%s\n", entry->name, entry->purpose);
  fputs("\nStart with:  mpitap run mpiexec -n 4 ./program\n", out);
  fputs("'mpitap COMMAND --help' describes a command.\n", out);
}

static int dispatch(int argc, char **argv) {
  const char *name = argv[0];
  if (!strcmp(name, "help") && argc > 1) return dispatch(2, (char *[]){argv[1], "--help", NULL});
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    print_help(stdout);
    return STATUS_DONE;
  }
  if (!strcmp(name, "--version") || !strcmp(name, "-V")) {
    puts("mpitap " MPITAP_VERSION);
    return STATUS_DONE;
  }
  for (const command *entry = commands; entry->name; entry++) {
    if (!strcmp(name, entry->name)) return entry->function(argc, argv);
  }
  message("there is no command '%s'; see 'mpitap --help'", name);
  return STATUS_USAGE;
}

int main(int argc, char **argv) {
  if (argc < 2) {
    print_help(stderr);
    return STATUS_USAGE;
  }
  int status = dispatch(argc - 1, argv + 1);
  if (status == STATUS_DONE && !output_close(stdout, NULL)) return STATUS_FAILED;
  return status;
}
