#include "core/base/linkage.h"

#include <dlfcn.h>
#include <stddef.h>

#include "core/base/compiler.h"

static const front_services *through;

void linkage_use_front(const front_services *front) { POKE(through, front); }

bool linkage_is_behind_front(void) { return PEEK(through) != NULL; }

const void *linkage_address_in_front(void) { return PEEK(through); }

/* Leaves no error behind for the program's next dlerror. */
static void *look_up(void *scope, const char *name) {
  void *found = dlsym(scope, name);
  if (!found) dlerror();
  return found;
}

void *linkage_first(const char *name) {
  return linkage_is_behind_front() ? PEEK(through)->first(name) : look_up(RTLD_DEFAULT, name);
}

void *linkage_next(const char *name) {
  return linkage_is_behind_front() ? PEEK(through)->next(name) : look_up(RTLD_NEXT, name);
}

void *linkage_local(const char *name) {
  return linkage_is_behind_front() ? PEEK(through)->local(name) : NULL;
}

void *linkage_find(const char *name) {
  void *found = look_up(RTLD_DEFAULT, name);
  return found ? found : linkage_local(name);
}
