/* Hooks that do nothing, to show what calling them costs. */
#include <mpitap_plugin.h>

static void nothing(const mpitap_call *call) { (void)call; }

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->before = nothing;
  plugin->after = nothing;
  return 0;
}
