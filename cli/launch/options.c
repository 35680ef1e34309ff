#include "cli/launch/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/launch/environment.h"
#include "cli/support/memory.h"
#include "cli/support/message.h"

enum { OPTION_MPI = 256, OPTION_HANG_AFTER, OPTION_SETTING };
enum { FLAG_COLUMN = 26 };

static void print_flag(const char *flag, const char *help) {
  if (strlen(flag) < FLAG_COLUMN)
    printf("  %-*s%s\n", FLAG_COLUMN, flag, help);
  else
    printf("  %s\n  %*s%s\n", flag, FLAG_COLUMN, "", help);
}

static void print_setting(setting_id id) {
  const setting *entry = &setting_table[id];
  char *flag = format_text(entry->type == TYPE_SWITCH ? "%s--%s[=%s]" : "%s--%s %s",
                           id == SETTING_OUTPUT ? "-o, " : "", entry->flag, entry->argument);
  char *help = *entry->fallback ? format_text("%s [%s]", entry->help, entry->fallback)
                                : copy_text(entry->help);
  print_flag(flag, help);
  free(help);
  free(flag);
}

static void print_help(launch_kind kind) {
  if (kind == LAUNCH_RUN) {
    puts(
        "Usage: mpitap run [OPTIONS] [--] LAUNCHER...\n\n"
        "Runs a job with mpitap in every rank, prints its summary to standard error however it\n"
        "ends, and exits with its status. LAUNCHER is mpiexec, srun, or a script that calls "
        "them.\n\n"
        "  mpitap run --trace mpiexec -n 64 ./model\n\nOptions:");
    print_flag("--hang-after SECONDS", "print the status when no rank has progressed for so long");
  } else {
    puts(
        "Usage: LAUNCHER mpitap exec [OPTIONS] [--] PROGRAM...\n\n"
        "Becomes the program, with mpitap in it. 'mpitap report' then reads the run.\n\n"
        "  mpiexec -n 48 mpitap exec --component ocean ./oce : -n 16 ./atm\n\nOptions:");
  }
  print_flag("--mpi SONAME", "preload the build for this MPI library, such as libmpi.so.40");
  puts("\nSettings, with their defaults. Each is a variable too, such as MPITAP_TRACE_LIMIT:");
  for (setting_id id = 0; id < SETTING_COUNT; id++) print_setting(id);
}

static char *trimmed(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  int length = (int)strlen(text);
  while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
  return format_text("%.*s", length, text);
}

static char *absolute(const char *path, const char *here) {
  if (path[0] == '/') return copy_text(path);
  while (!strncmp(path, "./", 2)) path += 1 + strspn(path + 1, "/");
  if (!*path || !strcmp(path, ".")) return copy_text(here);
  return format_text("%s/%s", strcmp(here, "/") ? here : "", path);
}

static void anchor_plugins(const char *here) {
  const char *variable = setting_table[SETTING_PLUGINS].variable;
  if (!getenv(variable)) return;
  char *list = copy_text(getenv(variable)), *rest = list;
  unsetenv(variable);
  for (char *entry; (entry = strsep(&rest, ":"));) {
    char *name = trimmed(entry);
    char *path = strpbrk(name, "/.") ? absolute(name, here) : copy_text(name);
    if (*path) variable_append(variable, ':', path);
    free(path);
    free(name);
  }
  free(list);
}

/* Ranks may start in another directory. */
static bool anchor_paths(void) {
  char *here = getcwd(NULL, 0);
  if (!here) {
    message("cannot tell the current directory (%s); change to one that exists", strerror(errno));
    return false;
  }
  const char *variable = setting_table[SETTING_OUTPUT].variable;
  char *output = trimmed(variable_text(variable));
  variable_take(variable, absolute(output, here));
  anchor_plugins(here);
  free(output);
  free(here);
  return true;
}

static int take_setting(setting_id id, const char *text, const char *command, bool *plugin_seen) {
  const setting *entry = &setting_table[id];
  double value;
  if (!setting_parse(id, text, &value))
    return usage_error(command, "--%s must be %s, not '%s'", entry->flag, entry->expected, text);
  if (id == SETTING_PLUGINS && *plugin_seen)
    variable_append(entry->variable, ':', text);
  else
    variable_take(entry->variable, copy_text(text));
  *plugin_seen |= id == SETTING_PLUGINS;
  return STATUS_DONE;
}

static int check_variables(const char *command) {
  for (setting_id id = 0; id < SETTING_COUNT; id++) {
    const setting *entry = &setting_table[id];
    const char *text = variable_text(entry->variable);
    double value;
    if (!*text)
      unsetenv(entry->variable);
    else if (!setting_parse(id, text, &value))
      return usage_error(command, "%s must be %s, not '%s'", entry->variable, entry->expected,
                         text);
  }
  return STATUS_DONE;
}

static int check_command(char **command, const char *name) {
  if (!command[0]) return usage_error(name, "there is nothing to start");
  const char *before = command[-1];
  setting_id id = strncmp(before, "--", 2) ? SETTING_COUNT : setting_find(before + 2);
  double value;
  /* `true` and `false` are programs as well. */
  if (id != SETTING_COUNT && setting_table[id].type == TYPE_SWITCH && command[1] &&
      setting_parse(id, command[0], &value))
    return usage_error(name, "a switch takes its value after '=': %s=%s", before, command[0]);
  return STATUS_DONE;
}

static void list_flags(launch_kind kind, struct option *flags) {
  for (int id = 0; id < SETTING_COUNT; id++) {
    int argument = setting_table[id].type == TYPE_SWITCH ? optional_argument : required_argument;
    *flags++ = (struct option){setting_table[id].flag, argument, NULL, OPTION_SETTING + id};
  }
  *flags++ = (struct option){"help", no_argument, NULL, 'h'};
  *flags++ = (struct option){"mpi", required_argument, NULL, OPTION_MPI};
  if (kind == LAUNCH_RUN)
    *flags = (struct option){"hang-after", required_argument, NULL, OPTION_HANG_AFTER};
}

bool launch_options_parse(launch_kind kind, int argc, char **argv, launch_options *options,
                          int *status) {
  struct option flags[SETTING_COUNT + 4] = {0};
  list_flags(kind, flags);
  *options = (launch_options){0};
  *status = STATUS_DONE;
  bool plugin_seen = false;
  for (int flag;
       *status == STATUS_DONE && (flag = getopt_long(argc, argv, "+:ho:", flags, NULL)) != -1;) {
    if (flag == 'o') flag = OPTION_SETTING + SETTING_OUTPUT;
    if (flag == 'h') {
      print_help(kind);
      return false;
    }
    if (flag >= OPTION_SETTING) {
      *status = take_setting(flag - OPTION_SETTING, optarg ? optarg : "on", argv[0], &plugin_seen);
    } else if (flag == OPTION_MPI) {
      options->mpi = optarg;
    } else if (flag != OPTION_HANG_AFTER) {
      *status = option_error(flag, argv);
    } else if (!setting_parse(SETTING_FLUSH, optarg, &options->hang_after)) {
      *status = usage_error(argv[0], "--hang-after must be %s, not '%s'",
                            setting_table[SETTING_FLUSH].expected, optarg);
    }
  }
  options->command = argv + optind;
  if (*status == STATUS_DONE) *status = check_command(options->command, argv[0]);
  if (*status == STATUS_DONE) *status = check_variables(argv[0]);
  if (*status == STATUS_DONE && !anchor_paths()) *status = STATUS_FAILED;
  return *status == STATUS_DONE;
}

bool launch_switch(setting_id id) {
  const char *text = getenv(setting_table[id].variable);
  double value;
  setting_parse(id, text ? text : setting_table[id].fallback, &value);
  return value != 0;
}
