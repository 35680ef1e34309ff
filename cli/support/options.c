#include "cli/support/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

#include "cli/support/rank_list.h"

enum { FIRST_CODE = 256, HELP_COLUMN = 28 };

const char *read_flag(void *target, const char *value) {
  (void)value;
  *(bool *)target = true;
  return NULL;
}

const char *read_text(void *target, const char *value) {
  *(const char **)target = value;
  return NULL;
}

const char *read_ranks(void *target, const char *value) {
  return rank_list_parse(target, value) ? NULL : "a list such as 0,4-7";
}

static int argument_of(const command_option *row) {
  if (!row->value) return no_argument;
  return *row->value == '[' ? optional_argument : required_argument;
}

static void print_help(const command_syntax *syntax, const command_option *options) {
  printf("Usage: %s\n%s", syntax->usage, options->name ? "\n" : "");
  for (const command_option *row = options; row->name; row++) {
    if (!row->read) {
      printf("\n%s\n", row->name);
      continue;
    }
    int width = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
    width += printf("--%s%s%s", row->name, argument_of(row) == required_argument ? " " : "",
                    row->value ? row->value : "");
    bool fits = width + 2 <= HELP_COLUMN;
    printf("%s%*s", fits ? "" : "\n", HELP_COLUMN - (fits ? width : 0), "");
    for (const char *at = row->help; *at; at++)
      printf("%c%*s", *at, *at == '\n' ? HELP_COLUMN : 0, "");
    putchar('\n');
  }
}

static int code_of(const command_option *options, int index) {
  return options[index].letter ? options[index].letter : FIRST_CODE + index;
}

/* False after a message. */
static bool take_option(const command_option *options, int code, char **argv) {
  for (int i = 0; options[i].name; i++) {
    if (code_of(options, i) != code) continue;
    const char *expected = options[i].read(options[i].target, optarg);
    if (expected)
      usage_error(argv[0], "--%s must be %s, not '%s'", options[i].name, expected, optarg);
    return !expected;
  }
  const char *word = argv[optind - 1];
  if (code == ':')
    usage_error(argv[0], "%s needs a value", word);
  else if (optopt && strncmp(word, "--", 2) != 0)
    usage_error(argv[0], "there is no option -%c", optopt);
  else
    usage_error(argv[0], "there is no option %s", word);
  return false;
}

char **options_parse(const command_syntax *syntax, const command_option *options, int argc,
                     char **argv, int *status) {
  struct option known[MOST_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}}, *next = known + 1;
  char letters[2 * MOST_OPTIONS + 4] = "";
  char *end = stpcpy(letters, syntax->most_operands == COMMAND_LINE ? "+:h" : ":h");
  for (int i = 0; options[i].name && i < MOST_OPTIONS; i++) {
    if (!options[i].read) continue;
    *next++ = (struct option){options[i].name, argument_of(&options[i]), NULL, code_of(options, i)};
    if (options[i].letter) *end++ = options[i].letter;
    if (options[i].letter && options[i].value) *end++ = ':';
  }
  *status = STATUS_USAGE;
  for (int code; (code = getopt_long(argc, argv, letters, known, NULL)) != -1;) {
    if (code == 'h') {
      print_help(syntax, options);
      *status = STATUS_DONE;
    }
    if (code == 'h' || !take_option(options, code, argv)) return NULL;
  }
  int count = argc - optind;
  if (count >= syntax->least_operands && count <= syntax->most_operands) return argv + optind;
  usage_error(argv[0], "name %s, not %d", syntax->operands, count);
  return NULL;
}
