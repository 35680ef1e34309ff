/* The plugins of this process. They are only ever added, so any thread may read those that it has
 * seen a bit or a count for. */
#ifndef MPITAP_CORE_PLUGINS_REGISTRY_H
#define MPITAP_CORE_PLUGINS_REGISTRY_H

#include "core/mpi/abi/functions.h"
#include "core/mpi/abi/vendor.h"

#define MPITAP_LIBRARY
#include "core/plugins/mpitap_plugin.h"

enum { MOST_PLUGINS = 8 };

typedef int plugin_init(mpitap_plugin *plugin);

extern HIDDEN mpitap_plugin plugins[MOST_PLUGINS];
extern HIDDEN int plugin_count;
extern HIDDEN bool plugins_hooked; /* a plugin wants calls */

typedef struct plugin_interest {
  uint8_t wanted; /* a bit for each plugin that has hooks for the function */
  bool waits;     /* one of those plugins communicates */
} plugin_interest;

extern HIDDEN plugin_interest interest_in[MOST_FUNCTIONS]; /* by the function's id */
extern HIDDEN const function_info *pcontrol_function;

/* Runs `init` and adds the plugin. Null on success, else why not. */
const char *plugins_add(const char *name, plugin_init *init);

/* Refuses from now on the plugins that all ranks must have. */
void plugins_close(void);

#endif
