/* A library may be loaded where another was unloaded, and its calls must not get that one's lines.
 * So the shared library notices each dlclose, and threads then check the sites that they know. */
#include <dlfcn.h>

#include "core/base/compiler.h"
#include "core/sample/sampler.h"
#include "core/store/modules.h"

EXPORT int dlclose(void *handle) {
  int (*next)(void *) = (int (*)(void *))dlsym(RTLD_NEXT, "dlclose");
  sampler_collect();
  int error = next(handle);
  modules_note_unload();
  return error;
}
