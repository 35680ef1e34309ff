/* The wrappers that the front sends a shared library's calls to. */
#include "core/adopt/wrapper.h"
#include "core/base/linkage.h"

static any_function *next_definition(any_function **known, const char *symbol) {
  if (likely(PEEK(*known))) return PEEK(*known);
  KEEP_ERRNO;
  POKE(*known, (any_function *)linkage_next(symbol));
  return PEEK(*known);
}

#define PRELOADED(symbol, ...)        \
  static any_function *next_##symbol; \
  ADOPTED_WRAPPER(mpitap_adopted_##symbol, next_definition(&next_##symbol, #symbol), __VA_ARGS__)

ADOPTED_FUNCTIONS(PRELOADED)
