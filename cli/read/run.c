#include "cli/read/run.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/read/pack.h"
#include "cli/support/files.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

/* The launch id in the name of a run, or NULL for another name. */
static const char *id_in(const char *name) {
  size_t length = strlen(RUN_DIRECTORY_PREFIX);
  return strncmp(name, RUN_DIRECTORY_PREFIX, length) ? NULL : name + length;
}

typedef struct dated_run {
  char *path;
  int64_t started_ns;
} dated_run;

static int by_start(const void *a, const void *b) {
  const dated_run *first = a, *second = b;
  int order = COMPARE(first->started_ns, second->started_ns);
  return order ? order : strverscmp(first->path, second->path);
}

/* A run is dated by its contents, because copying it changes the dates of its files. False for a
 * directory that only has the name of a run, such as mpitap's own source. */
static bool date_run(dated_run *candidate) {
  text_list nodes = {0};
  struct stat status;
  if (!list_directory(candidate->path, "*" NODE_FILE_SUFFIX, &nodes) || nodes.count == 0)
    return false;
  char *first = join_path(candidate->path, nodes.items[0]);
  int descriptor = open(first, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor >= 0) {
    candidate->started_ns = node_started_ns(descriptor);
    close(descriptor);
  }
  if (!candidate->started_ns && stat(candidate->path, &status) == 0)
    candidate->started_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
  free(first);
  text_list_free(&nodes);
  return true;
}

bool run_find_all(const char *directory, const char *id_prefix, text_list *paths) {
  text_list names = {0};
  if (!list_directory(directory, RUN_DIRECTORY_PREFIX "*", &names)) {
    message("cannot read the directory %s (%s)", directory, strerror(errno));
    return false;
  }
  VECTOR(dated_run) runs = {0};
  VECTOR_EACH (name, names) {
    if (strncmp(id_in(*name), id_prefix, strlen(id_prefix)) != 0) continue;
    dated_run candidate = {join_path(directory, *name), 0};
    if (date_run(&candidate))
      *VECTOR_ADD(runs) = candidate;
    else
      free(candidate.path);
  }
  VECTOR_SORT(runs, by_start);
  VECTOR_EACH (found, runs) *VECTOR_ADD(*paths) = found->path;
  free(runs.items);
  text_list_free(&names);
  return true;
}

run *run_create(const char *path, const char *id) {
  run *source = allocate(1, sizeof *source);
  source->path = copy_text(path);
  source->id = copy_text(id);
  source->symbols = symbols_create(source);
  pthread_mutex_init(&source->lock, NULL);
  return source;
}

/* Takes `nodes`. */
static run *run_of_directory(const char *path, text_list *nodes) {
  char *real = realpath(path, NULL);
  const char *name = base_name(real ? real : path);
  run *source = run_create(path, id_in(name) ? id_in(name) : name);
  source->node_names = *nodes;
  free(real);
  return source;
}

static run *run_of_pack(const char *path) {
  run *source = run_create(path, "");
  if (pack_open(source)) return source;
  run_close(source);
  return NULL;
}

static run *open_newest(const char *directory) {
  text_list paths = {0};
  if (!run_find_all(directory, "", &paths)) return NULL;
  run *source = paths.count ? run_open(paths.items[paths.count - 1]) : NULL;
  if (!paths.count)
    message("there is no run in %s; name a run or its directory, or record one with 'mpitap run'",
            strcmp(directory, ".") ? directory : "the current directory");
  text_list_free(&paths);
  return source;
}

run *run_open(const char *argument) {
  char *path = copy_text(argument ? argument : ".");
  for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--) path[end - 1] = '\0';
  text_list nodes = {0};
  run *source = NULL;
  if (list_directory(path, "*" NODE_FILE_SUFFIX, &nodes))
    source = nodes.count ? run_of_directory(path, &nodes) : open_newest(path);
  else if (errno == ENOTDIR)
    source = run_of_pack(path);
  else
    message("cannot read %s (%s); 'mpitap list' shows the runs here", path, strerror(errno));
  free(path);
  return source;
}

void run_close(run *source) {
  if (!source) return;
  if (source->storage.close) source->storage.close(source->storage.context);
  symbols_destroy(source->symbols);
  text_list_free(&source->node_names);
  text_list_free(&source->warnings);
  pthread_mutex_destroy(&source->lock);
  FREE_ALL(source->path, source->id, source);
}

static FILE *open_launch_command(const char *directory, const char *mode) {
  char *path = join_path(directory, ".command");
  FILE *file = fopen(path, mode);
  free(path);
  return file;
}

void run_note_launch_command(const char *path, const char *command) {
  FILE *file = open_launch_command(path, "wxe");
  if (!file) return;
  fputs(command, file);
  fclose(file);
}

char *run_launch_command(const run *source) {
  FILE *file = open_launch_command(source->path, "re");
  if (!file) return NULL;
  char text[4096] = "";
  size_t length = fread(text, 1, sizeof text, file);
  fclose(file);
  return length > 0 && length < sizeof text ? copy_text(text) : NULL;
}
