/* A library may be loaded where another was unloaded, and its calls must not get that one's lines.
 * So the shared library notices each dlclose, and threads then check the sites that they know. */
#include <dlfcn.h>

#include "core/store/process.h"
#include "core/store/store.h"

EXPORT int dlclose(void *handle) {
  int (*next)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
  int error = next(handle);
  if (!PEEK(this_process) || switches.disabled) return error;
  STORE_LOCKED;
  POKE(switches.unloads, switches.unloads + 1);
  switches_changed();
  return error;
}
