/* A ten-line plugin: prints each call, for the test to count. */
#include <mpitap_plugin.h>
#include <stdio.h>

static void before(const mpitap_call *call) {
  printf("called %s %s\n", call->function, call->binding);
  fflush(stdout);
}

int mpitap_plugin_init(mpitap_plugin *plugin) {
  plugin->before = before;
  return 0;
}
