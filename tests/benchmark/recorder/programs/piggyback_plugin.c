/* Sends eight bytes with each message, and does next to nothing with them. */
#include <mpitap_plugin.h>
#include <stdint.h>
#include <string.h>

static uint64_t hops;

static void pack(const mpitap_call *call, void *out) {
  (void)call;
  hops++;
  memcpy(out, &hops, sizeof hops);
}

static void unpack(const mpitap_call *call, const void *in) {
  (void)call;
  memcpy(&hops, in, sizeof hops);
}

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->piggyback_size = sizeof hops;
  plugin->pack = pack;
  plugin->unpack = unpack;
  return 0;
}
