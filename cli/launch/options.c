#include "cli/launch/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/launch/environment.h"
#include "cli/support/memory.h"
#include "cli/support/options.h"
#include "core/base/skip.h"

static const command_syntax syntaxes[] = {
    [LAUNCH_RUN] =
        {"mpitap run [OPTIONS] [--] LAUNCHER...\n\n"
         "Runs a job with mpitap in every rank, prints its summary to standard error however it\n"
         "ends, and exits with its status. LAUNCHER is mpiexec, srun, or a script that calls "
         "them.\n\n"
         "  mpitap run --trace mpiexec -n 64 ./model",
         NULL, 0, COMMAND_LINE},
    [LAUNCH_EXEC] = {
        "LAUNCHER mpitap exec [OPTIONS] [--] PROGRAM...\n\n"
        "Becomes the program, with mpitap in it. 'mpitap report' then reads the run.\n\n"
        "  mpiexec -n 48 mpitap exec --component ocean ./oce : -n 16 ./atm",
        NULL, 0, COMMAND_LINE}};

/* The target of a setting's option, with the texts of its help. */
typedef struct setting_option {
  setting_id id;
  bool seen;
  char value[64], help[256];
} setting_option;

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
    FREE_ALL(path, name);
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
  FREE_ALL(output, here);
  return true;
}

static const char *read_setting(void *target, const char *text) {
  setting_option *option = target;
  const setting *entry = &setting_table[option->id];
  double value;
  if (!text) text = "on";
  if (!setting_parse(option->id, text, &value)) return entry->expected;
  if (option->id == SETTING_PLUGINS && option->seen)
    variable_append(entry->variable, ':', text);
  else
    variable_take(entry->variable, copy_text(text));
  option->seen = true;
  return NULL;
}

static const char *read_seconds(void *target, const char *text) {
  return setting_parse(SETTING_FLUSH, text, target) ? NULL : setting_table[SETTING_FLUSH].expected;
}

static command_option row_for(setting_id id, setting_option *option) {
  const setting *entry = &setting_table[id];
  *option = (setting_option){.id = id};
  snprintf(option->value, sizeof option->value, entry->type == TYPE_SWITCH ? "[=%s]" : "%s",
           entry->argument);
  snprintf(option->help, sizeof option->help, *entry->fallback ? "%s [%s]" : "%s", entry->help,
           entry->fallback);
  return (command_option){entry->flag,   id == SETTING_OUTPUT ? 'o' : 0,
                          option->value, read_setting,
                          option,        option->help};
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
  char why[512];
  if (!skip_list_check(variable_text(setting_table[SETTING_SKIP].variable), why, sizeof why))
    return usage_error(command, "%s", why);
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

bool launch_options_parse(launch_kind kind, int argc, char **argv, launch_options *options,
                          int *status) {
  enum { OWN_ROWS = 3 };
  *options = (launch_options){0};
  command_option rows[OWN_ROWS + SETTING_COUNT + 1] = {
      {"hang-after", 0, "SECONDS", read_seconds, &options->hang_after,
       "print the status when no rank has progressed for so long"},
      {"mpi", 0, "SONAME", read_text, (void *)&options->mpi,
       "preload the build for this MPI library, such as libmpi.so.40"},
      {.name =
           "Settings, with their defaults. Each is a variable too, such as MPITAP_TRACE_LIMIT:"}};
  _Static_assert(COUNT_OF(rows) <= MOST_OPTIONS, "too many settings");
  setting_option settings[SETTING_COUNT];
  for (setting_id id = 0; id < SETTING_COUNT; id++)
    rows[OWN_ROWS + id] = row_for(id, &settings[id]);
  /* Only run watches for a hang. */
  options->command =
      options_parse(&syntaxes[kind], kind == LAUNCH_RUN ? rows : rows + 1, argc, argv, status);
  if (!options->command) return false;
  *status = check_command(options->command, argv[0]);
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
