#include "cli/launch/forward.h"

#include <string.h>
#include <unistd.h>

#include "cli/launch/environment.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

#define ENV_LIST "mca_base_env_list"

static text_list variable_names(const text_list *loader) {
  text_list names = {0};
  for (char **entry = environ; *entry; entry++) {
    if (!strncmp(*entry, "MPITAP_", strlen("MPITAP_")))
      *VECTOR_ADD(names) = format_text("%.*s", (int)strcspn(*entry, "="), *entry);
  }
  VECTOR_EACH (name, *loader) *VECTOR_ADD(names) = copy_text(*name);
  return names;
}

static void append_names(const char *variable, char separator, const text_list *names) {
  VECTOR_EACH (name, *names) variable_append(variable, separator, *name);
}

/* A copy of NAME=VALUE, with mpitap still in the value if that is LD_PRELOAD's. */
static char *keep_preloaded(const char *assignment) {
  if (!text_matches(assignment, "LD_PRELOAD=*")) return copy_text(assignment);
  char *value = preload_before(strchr(assignment, '=') + 1);
  char *result = format_text("LD_PRELOAD=%s", value);
  free(value);
  return result;
}

/* ---- Open MPI ---- */

static bool file_sets_env_list(char *path) {
  char *text = read_start(path, 1 << 16), *lines = text;
  bool found = false;
  for (char *line; !found && (line = strsep(&lines, "\n"));)
    found = !strncmp(line + strspn(line, " \t"), ENV_LIST, strlen(ENV_LIST));
  FREE_ALL(text, path);
  return found;
}

static bool site_sets_env_list(const command_facts *facts) {
  bool found =
      file_sets_env_list(format_text("%s/.openmpi/mca-params.conf", variable_text("HOME"))) ||
      file_sets_env_list(copy_text("/etc/openmpi/openmpi-mca-params.conf"));
  VECTOR_EACH (path, facts->others) {
    found |= file_sets_env_list(
        format_text("%.*s../etc/openmpi-mca-params.conf", (int)(base_name(*path) - *path), *path));
  }
  return found;
}

/* Open MPI 4 aborts if the list of a tune file meets mca_base_env_list, and has one such list. */
static bool has_own_list(const command_facts *facts) {
  return strstr(facts->text, ENV_LIST) || strstr(facts->text, "-tune") ||
         getenv("OMPI_MCA_mca_base_envar_file_prefix") || site_sets_env_list(facts);
}

/* Has the daemons start each rank through env(1). They split this command at blanks, after a shell
 * has read it in double quotes. */
static void forward_by_fork_agent(const text_list *names) {
  text_builder agent;
  fputs("/usr/bin/env", text_begin(&agent));
  bool plain = true;
  VECTOR_EACH (name, *names) {
    plain &= !strpbrk(variable_text(*name), " \n\"$`\\");
    fprintf(agent.stream, " %s=%s", *name, variable_text(*name));
  }
  const char *own = variable_text("OMPI_MCA_orte_fork_agent");
  if (*own) fprintf(agent.stream, " %s", own);
  char *command = text_end(&agent);
  if (plain)
    variable_take("OMPI_MCA_orte_fork_agent", copy_text(command));
  else
    message(
        "this job has its own list of variables for Open MPI, and mpitap's have blanks or "
        "quotes, so ranks on other nodes may not be recorded; start them with 'mpitap exec'");
  free(command);
}

static void forward_for_open_mpi(const command_facts *facts, const text_list *names) {
  /* Version 5 takes the variables that match these patterns. */
  const char *patterns = "PMIX_MCA_pmdl_ompi_include_envars";
  if (!getenv(patterns)) variable_take(patterns, copy_text("OMPI_*,OPAL_*"));
  append_names(patterns, ',', names);

  const char *delimiter = variable_text("OMPI_MCA_" ENV_LIST "_delimiter");
  if (getenv("OMPI_MCA_" ENV_LIST) && !strstr(facts->text, ENV_LIST)) {
    append_names("OMPI_MCA_" ENV_LIST, *delimiter ? *delimiter : ';', names);
  } else if (getenv("OMPI_MCA_" ENV_LIST) || has_own_list(facts)) {
    forward_by_fork_agent(names);
  } else {
    /* Where version 4 keeps the -x lines of a tune file. It reaches every program of `a : b`, and
     * unlike mca_base_env_list it may stand beside a -x on the command line. */
    append_names("OMPI_MCA_" ENV_LIST "_internal", ';', names);
  }
}

/* ---- Slurm ---- */

/* The value of --export or SLURM_EXPORT_ENV that adds the variables to `list`. */
static char *slurm_export_list(const char *list, const text_list *names) {
  text_builder result;
  text_begin(&result);
  char *copy = copy_text(list), *rest = copy;
  const char *comma = "";
  for (char *entry; (entry = strsep(&rest, ","));) {
    if (!strcasecmp(entry, "NONE")) continue;
    char *kept = keep_preloaded(entry);
    fprintf(result.stream, "%s%s", comma, kept);
    free(kept);
    comma = ",";
  }
  VECTOR_EACH (name, *names) {
    char *assigned = format_text("%s=", *name);
    if (!strstr(list, assigned)) fprintf(result.stream, "%s%s", comma, *name);
    comma = ",";
    free(assigned);
  }
  free(copy);
  return text_end(&result);
}

static bool exports_all(const char *list) { return !*list || !strcasecmp(list, "ALL"); }

static char *srun_word(const char *previous, const char *word, const text_list *names) {
  size_t skip = strncmp(word, "--export=", strlen("--export=")) ? 0 : strlen("--export=");
  if ((!skip && strcmp(previous, "--export") != 0) || exports_all(word + skip))
    return copy_text(word);
  char *list = slurm_export_list(word + skip, names);
  char *result = format_text("%.*s%s", (int)skip, word, list);
  free(list);
  return result;
}

/* ---- The command line ---- */

/* Keeps mpitap in a value that the command gives to LD_PRELOAD. */
static char *mpiexec_word(char **command, int index) {
  const char *word = command[index];
  if (index >= 2 && text_matches(command[index - 2], "-?(-)?(g)env") &&
      !strcmp(command[index - 1], "LD_PRELOAD"))
    return preload_before(word);
  bool assigns = text_matches(command[index - 1], "@(-x|-?(-)?(g)env|?(*/)env)");
  return assigns ? keep_preloaded(word) : copy_text(word);
}

static bool hydra_drops_variables(char **command) {
  if (!text_matches(base_name(command[0]), "mpi@(exec|run)*")) return false;
  for (char **word = command; *word; word++) {
    if (text_matches(*word, "-?(-)?(g)env@(none|list)")) return true;
  }
  char *launcher = getenv("HYDRA_ENV") ? find_executable(command[0]) : NULL;
  bool is_hydra = launcher && !strcmp(base_name(launcher), "mpiexec.hydra");
  free(launcher);
  return is_hydra;
}

static bool command_sets(char **command, const char *name) {
  size_t length = strlen(name);
  for (char **word = command + 1; *word; word++) {
    if (text_matches(word[-1], "-?(-)genv") && !strncmp(*word, name, length) &&
        strcspn(*word, "=") == length)
      return true;
  }
  return false;
}

static text_list adjust_command(char **command, const command_facts *facts,
                                const text_list *names) {
  text_list words = {0};
  *VECTOR_ADD(words) = copy_text(command[0]);
  if (hydra_drops_variables(command)) {
    VECTOR_EACH (name, *names) {
      if (command_sets(command, *name)) continue;
      *VECTOR_ADD(words) = copy_text("-genv");
      *VECTOR_ADD(words) = format_text("%s=%s", *name, variable_text(*name));
    }
  }
  bool in_srun = text_matches(base_name(command[0]), "@(srun|sbatch)");
  for (int index = 1; command[index]; index++) {
    if (facts->program && !strcmp(command[index], facts->program)) in_srun = false;
    *VECTOR_ADD(words) = in_srun ? srun_word(command[index - 1], command[index], names)
                                 : mpiexec_word(command, index);
  }
  *VECTOR_ADD(words) = NULL;
  return words;
}

text_list forward_variables(char **command, const command_facts *facts, const text_list *loader) {
  text_list names = variable_names(loader);
  forward_for_open_mpi(facts, &names);
  /* sbatch --export leaves this behind for the job's srun. */
  const char *list = variable_text("SLURM_EXPORT_ENV");
  if (!exports_all(list)) variable_take("SLURM_EXPORT_ENV", slurm_export_list(list, &names));
  text_list words = adjust_command(command, facts, &names);
  text_list_free(&names);
  return words;
}
