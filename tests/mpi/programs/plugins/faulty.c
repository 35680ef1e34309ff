/* A plugin with the fault that a macro chooses. */
#include <mpitap_plugin.h>
#include <stdlib.h>

#if defined(NO_INIT)
int another_name(void) { return 0; }
#else
int missing_function(void);

static void pack(const mpitap_call *call, void *out) { (void)call, (void)out; }
static void unpack(const mpitap_call *call, const void *in) { (void)call, (void)in; }

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->pack = pack;
  plugin->unpack = unpack;
  plugin->piggyback_size = MPITAP_PIGGYBACK_MAX;
#if defined(FAILS)
  return 1;
#elif defined(UNDEFINED)
  return missing_function();
#elif defined(CRASHES)
  abort();
#elif defined(TOO_LARGE)
  plugin->piggyback_size++;
#elif defined(NO_UNPACK)
  plugin->unpack = NULL;
#endif
  return 0;
}
#endif
