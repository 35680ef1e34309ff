#include "core/front/loader.h"

#include <stddef.h>

#include "core/base/compiler.h"

/* The version that dlsym has had since each processor's first glibc. Asking for a version passes
 * over the front's own dlsym, which has none. */
#if defined(__x86_64__)
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

/* Sanitizers and allocators get here before they are ready, so this calls nothing that they
 * replace. */
void *loader_symbol(void *scope, const char *name) {
  static __typeof__(dlsym) *real;
  if (!PEEK(real)) POKE(real, dlvsym(RTLD_DEFAULT, "dlsym", FIRST_GLIBC));
  void *found = PEEK(real)(scope, name);
  if (!found) dlerror();
  return found;
}

/* A front that was linked into a library may come after libc, and then has no next. */
static void *next_once(void **known, const char *name) {
  if (PEEK(*known)) return PEEK(*known);
  void *next = loader_symbol(RTLD_NEXT, name);
  if (!next) next = dlvsym(RTLD_DEFAULT, name, FIRST_GLIBC);
  POKE(*known, next);
  return next;
}

void *loader_next_dlopen(void) {
  static void *known;
  return next_once(&known, "dlopen");
}

void *loader_next_dlsym(void) {
  static void *known;
  return next_once(&known, "dlsym");
}

void *loader_next_dlclose(void) {
  static void *known;
  return next_once(&known, "dlclose");
}

void *loader_open(const char *path, int flags) {
  return ((__typeof__(dlopen) *)loader_next_dlopen())(path, flags);
}

void *loader_symbol_of(const char *library, const char *name) {
  void *handle = *library ? loader_open(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  if (!handle) {
    dlerror();
    return NULL;
  }
  void *found = loader_symbol(handle, name);
  /* Not the next dlclose: a recorder behind the front would take this for an unloading. */
  ((__typeof__(dlclose) *)dlvsym(RTLD_DEFAULT, "dlclose", FIRST_GLIBC))(handle);
  return found;
}
