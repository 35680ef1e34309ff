#include "cli/launch/plugins.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/launch/builds.h"
#include "cli/support/memory.h"
#include "cli/support/message.h"
#include "core/base/settings.h"

/* Shared with the child, so that a crash can be laid at the right plugin's door. */
typedef struct trial {
  size_t current; /* the offset of its entry in the list */
  bool passed, refused;
} trial;

/* A library that does not load here may still load on the compute nodes, so that is no failure. */
static _Noreturn void load_all(const char *library, char *list, trial *state) {
  void *recorder = dlopen(library, RTLD_LAZY | RTLD_GLOBAL);
  int (*load)(const char *) = recorder ? dlsym(recorder, "mpitap_plugin_load") : NULL;
  for (char *rest = list, *entry; load && (entry = strsep(&rest, ":"));) {
    state->current = (size_t)(entry - list);
    if (*entry && load(entry) != 0) state->refused = true;
  }
  state->passed = !state->refused;
  _exit(0);
}

static void show_printed(int printed) {
  char text[4096];
  ssize_t length;
  for (off_t at = 0; (length = pread(printed, text, sizeof text, at)) > 0; at += length)
    fwrite(text, 1, (size_t)length, stderr);
}

static void explain(const char *list, const trial *state, int status, int printed) {
  show_printed(printed);
  const char *entry = list + state->current;
  if (!state->refused)
    message("cannot load the plugin %.*s: it ended the process that loaded it (%s)",
            (int)strcspn(entry, ":"), entry,
            WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "exit");
  message("the job was not started");
}

/* Returns the child's status. */
static int try_in_child(const char *library, const char *list, trial *state, int printed) {
  *state = (trial){0};
  pid_t child = fork();
  if (child == 0) {
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);
    load_all(library, copy_text(list), state);
  }
  int status = 0;
  if (child < 0) state->passed = true;
  while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

/* The first build is tried last, so that it is the one that explains a failure. */
static bool any_build_loads(const text_list *builds, const char *list, trial *state) {
  for (size_t index = builds->count; index-- > 0 && !state->passed;) {
    int printed = memfd_create("plugins", MFD_CLOEXEC);
    int status = try_in_child(builds->items[index], list, state, printed);
    if (!state->passed && index == 0) explain(list, state, status, printed);
    close(printed);
  }
  return state->passed;
}

bool plugins_try(const char *mpi) {
  const char *list = getenv(setting_table[SETTING_PLUGINS].variable);
  if (!list || !*list || !settings_enable_mpitap()) return true;
  trial *state =
      mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (state == MAP_FAILED) return true;
  text_list builds = builds_installed(), tried = builds;
  VECTOR_EACH (path, builds) {
    char *its_mpi = build_mpi(*path);
    if (mpi && !strcmp(its_mpi, mpi)) tried = (text_list){.items = path, .count = 1};
    free(its_mpi);
  }
  bool passed = any_build_loads(&tried, list, state);
  text_list_free(&builds);
  munmap(state, sizeof *state);
  return passed;
}
