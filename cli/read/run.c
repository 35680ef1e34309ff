#include "cli/read/run.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/read/pack.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

enum { MOST_WARNINGS = 1000 };

static char *join_path(const char *directory, const char *name) {
  if (!strcmp(directory, ".")) return copy_text(name);
  return format_text("%s%s%s", directory, strcmp(directory, "/") ? "/" : "", name);
}

static bool is_node_name(const char *name) {
  const char *suffix = strrchr(name, '.');
  return suffix && !strcmp(suffix, NODE_FILE_SUFFIX);
}

static bool is_run_name(const char *name) {
  return !strncmp(name, RUN_DIRECTORY_PREFIX, strlen(RUN_DIRECTORY_PREFIX));
}

static int by_name(const void *a, const void *b) {
  return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Adds the names in a directory that `wanted` accepts, sorted. False, with errno, on failure. */
static bool list_directory(const char *path, bool (*wanted)(const char *), text_list *names) {
  DIR *directory = opendir(path);
  if (!directory) return false;
  for (const struct dirent *entry; (entry = readdir(directory));) {
    if (wanted(entry->d_name)) *VECTOR_ADD(*names) = copy_text(entry->d_name);
  }
  closedir(directory);
  VECTOR_SORT(*names, by_name);
  return true;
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
  if (!list_directory(candidate->path, is_node_name, &nodes) || nodes.count == 0) return false;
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
  if (!list_directory(directory, is_run_name, &names)) {
    message("cannot read the directory %s (%s)", directory, strerror(errno));
    return false;
  }
  VECTOR(dated_run) runs = {0};
  VECTOR_EACH (name, names) {
    if (strncmp(*name + strlen(RUN_DIRECTORY_PREFIX), id_prefix, strlen(id_prefix)) != 0) continue;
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
  run *source = run_create(path, is_run_name(name) ? name + strlen(RUN_DIRECTORY_PREFIX) : name);
  source->node_names = *nodes;
  free(real);
  return source;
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
  if (list_directory(path, is_node_name, &nodes))
    source = nodes.count ? run_of_directory(path, &nodes) : open_newest(path);
  else if (errno == ENOTDIR)
    source = pack_open(path);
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
  free(source->path);
  free(source->id);
  free(source);
}

void run_warn(run *source, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text_list(format, arguments);
  va_end(arguments);
  pthread_mutex_lock(&source->lock);
  bool known = source->warnings.count > MOST_WARNINGS;
  VECTOR_EACH (earlier, source->warnings) known = known || !strcmp(*earlier, text);
  if (!known) {
    bool full = source->warnings.count == MOST_WARNINGS;
    *VECTOR_ADD(source->warnings) = copy_text(full ? "more faults than these were found" : text);
  }
  pthread_mutex_unlock(&source->lock);
  free(text);
}

void run_warn_skipped(run *source, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *what = format_text_list(format, arguments);
  va_end(arguments);
  run_warn(source,
           "the run has %s, which mpitap " MPITAP_VERSION
           " does not know and skips; use a newer mpitap",
           what);
  free(what);
}

int run_open_node_file(const run *source, size_t index) {
  if (source->storage.open_node) return source->storage.open_node(source->storage.context, index);
  char *path = join_path(source->path, source->node_names.items[index]);
  /* Without O_NONBLOCK, a pipe by that name would hang the reader. */
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  free(path);
  return descriptor;
}

node_view *run_read_node(run *source, size_t index) {
  int descriptor = run_open_node_file(source, index);
  if (descriptor >= 0) return node_read(source, index, descriptor);
  run_warn(source, "cannot read %s (%s); its ranks are left out", source->node_names.items[index],
           strerror(errno));
  __atomic_store_n(&source->damaged, true, __ATOMIC_RELAXED);
  return NULL;
}
