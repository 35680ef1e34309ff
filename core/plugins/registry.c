#include "core/plugins/registry.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/profile/call.h"

mpitap_plugin plugins[MOST_PLUGINS];
int plugin_count;
bool plugins_hooked;
plugin_interest interest_in[MOST_FUNCTIONS];
const function_info *pcontrol_function;

/* A plugin's init may add another. */
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static plugin_init *inits[MOST_PLUGINS];
static bool closed;

static bool wants(const mpitap_plugin *plugin, const char *function) {
  if (!plugin->before && !plugin->after) return false;
  const char *const *pattern = plugin->functions;
  while (pattern && *pattern && fnmatch(*pattern, function, 0) != 0) pattern++;
  return !pattern || *pattern;
}

static void switch_on(int number) {
  for (uint16_t id = 0; id < function_count; id++) {
    if (strcmp(function_table[id].name, "MPI_Pcontrol") == 0)
      pcontrol_function = &function_table[id];
    if (!wants(&plugins[number], function_table[id].name)) continue;
    if (plugins[number].communicates) POKE(interest_in[id].waits, true);
    PUBLISH(interest_in[id].wanted, interest_in[id].wanted | 1 << number);
  }
  PUBLISH(plugin_count, number + 1);
  STORE_LOCKED;
  PUBLISH(plugins_hooked, true);
  calls_want(1);
}

static const char *fault_of(const mpitap_plugin *plugin) {
  if (plugin->piggyback_size > MPITAP_PIGGYBACK_MAX) return "its piggyback_size is above 64";
  if (plugin->piggyback_size && !(plugin->pack && plugin->unpack))
    return "it sets piggyback_size, but not both pack and unpack";
  if (!plugin->piggyback_size && (plugin->pack || plugin->unpack))
    return "it sets pack or unpack, but no piggyback_size";
  if (closed && (plugin->piggyback_size || plugin->communicates))
    return "every rank must have it, so it has to be added before MPI_Init";
  return plugin_count == MOST_PLUGINS ? "there are 8 plugins already" : NULL;
}

OPENS_CALLS static const char *add(const char *name, plugin_init *init) {
  for (int number = 0; number < plugin_count; number++) {
    if (inits[number] == init) return NULL;
  }
  /* A plugin from a later mpitap may set members that this one does not have. */
  union {
    mpitap_plugin plugin;
    char room[1024];
  } given = {.room = {0}};
  given.plugin.size = sizeof given.plugin;
  given.plugin.name = name;
  uintptr_t inside = this_thread.inside;
  if (inside < STACK_ADDRESS) this_thread.inside = STACK_ADDRESS;
  int result = init(&given.plugin);
  this_thread.inside = inside;
  const char *fault = result ? "its init function failed" : fault_of(&given.plugin);
  if (fault) return fault;
  given.plugin.name = strdup(given.plugin.name ? given.plugin.name : name);
  if (!given.plugin.name) return "there is no memory";
  inits[plugin_count] = init;
  plugins[plugin_count] = given.plugin;
  switch_on(plugin_count);
  return NULL;
}

const char *plugins_add(const char *name, plugin_init *init) {
  pthread_mutex_lock(&mutex);
  const char *fault = add(name, init);
  pthread_mutex_unlock(&mutex);
  return fault;
}

void plugins_close(void) {
  pthread_mutex_lock(&mutex);
  closed = true;
  if (plugin_count) epoch_advance(); /* sites get their hooks anew, with the rank */
  pthread_mutex_unlock(&mutex);
}
