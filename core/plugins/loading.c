#include "core/plugins/loading.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/config.h"
#include "core/base/message.h"
#include "core/plugins/registry.h"

/* Being referred to, it is exported by a relinked program that defines it. */
#pragma weak mpitap_plugin_init

static int refuse(const char *what, const char *why) {
  say_once(what, "cannot load the plugin %s: %s", what, why);
  if (this_process) process_note(NULL, "the plugin %s did not load: %s", what, why);
  return 1;
}

/* `address` is in a library of mpitap, which may have been reached through links. `build` leads
 * from its directory to that of a build. */
static bool find_beside(const void *address, const char *build, const char *name,
                        char path[PATH_MAX]) {
  Dl_info where;
  if (!address || !dladdr(address, &where) || !realpath(where.dli_fname, path)) return false;
  size_t length = (size_t)(strrchr(path, '/') - path);
  snprintf(path + length, PATH_MAX - length, "%s/plugins/%s.so", build, name);
  return access(path, F_OK) == 0;
}

/* A copy that was linked statically has no directory, but a shared one or the front may be
 * preloaded behind it. */
static bool find_shipped(const char *name, char path[PATH_MAX]) {
  const void *behind = dlsym(RTLD_NEXT, "mpitap_plugin_load");
  return find_beside(&plugin_count, "", name, path) || find_beside(behind, "", name, path) ||
         find_beside(behind, "/mpitap/" MPITAP_MPI_SONAME, name, path);
}

/* "dir/libcount.so.1" is "count". */
static void name_after(const char *path, char name[NAME_MAX + 1]) {
  const char *file = basename(path);
  if (strncmp(file, "lib", 3) == 0 && file[3] != '.') file += 3;
  const char *suffix = strstr(file, ".so");
  snprintf(name, NAME_MAX + 1, "%.*s", suffix ? (int)(suffix - file) : NAME_MAX, file);
}

static int load_file(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    const char *why = dlerror();
    size_t length = strlen(path);
    return refuse(path, strncmp(why, path, length) || why[length] != ':' ? why : why + length + 2);
  }
  plugin_init *init = (plugin_init *)dlsym(library, "mpitap_plugin_init");
  const char *family = dlsym(library, "mpitap_plugin_mpi");
  dlerror();
  if (!init) return refuse(path, "it does not define mpitap_plugin_init");
  if (family && strcmp(family, MPITAP_MPI_FAMILY) != 0)
    return refuse(path, "it was built for another MPI than " MPITAP_MPI_FAMILY
                        "; build it with the program's mpicc");
  char name[NAME_MAX + 1];
  name_after(path, name);
  const char *fault = plugins_add(name, init);
  return fault ? refuse(path, fault) : 0;
}

EXPORT int mpitap_plugin_load(const char *path_or_name) {
  KEEP_ERRNO;
  char path[PATH_MAX];
  if (!process_start()) return 1;
  if (!path_or_name || !*path_or_name) return refuse("''", "it has no name");
  if (strchr(path_or_name, '/')) return load_file(path_or_name);
  if (strchr(path_or_name, '.')) {
    snprintf(path, sizeof path, "./%s", path_or_name);
  } else if (!find_shipped(path_or_name, path)) {
    return refuse(path_or_name,
                  "none of that name is installed beside libmpitap.so, which comes with check, "
                  "lamport and log; give any other by its path");
  }
  return load_file(path);
}

EXPORT int mpitap_plugin_register(const char *name, int (*init)(mpitap_plugin *plugin)) {
  KEEP_ERRNO;
  if (!process_start()) return 1;
  if (!name) name = "program";
  const char *fault = init ? plugins_add(name, init) : "its init function is null";
  return fault ? refuse(name, fault) : 0;
}

static void load_list(char *list) {
  for (char *entry; (entry = strsep(&list, ":"));) {
    entry += strspn(entry, " \t");
    size_t length = strlen(entry);
    while (length > 0 && strchr(" \t", entry[length - 1])) entry[--length] = '\0';
    if (length) mpitap_plugin_load(entry);
  }
}

void plugins_load_configured(void) {
  /* Other threads wait here until the plugins are in, while a plugin's own calls come through. */
  static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  static uint64_t loaded;
  if (!process_start()) return;
  pthread_mutex_lock(&mutex);
  const char *setting = config_text(SETTING_PLUGINS);
  uint64_t wanted = hash_bytes(1, setting, strlen(setting)) | 1;
  if (wanted != loaded) {
    bool first = !loaded;
    loaded = wanted;
    char *list = strdup(setting);
    if (first && mpitap_plugin_init) mpitap_plugin_register(NULL, mpitap_plugin_init);
    if (list) load_list(list);
    free(list);
  }
  pthread_mutex_unlock(&mutex);
}
