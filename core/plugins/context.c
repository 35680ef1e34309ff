#include "core/plugins/context.h"

THREAD_LOCAL plugin_context this_context;

const char binding_names[][8] = {
    [BINDING_C] = "c", [BINDING_CXX] = "cxx", [BINDING_FORTRAN] = "fortran", [BINDING_F08] = "f08"};

/* Instrumented routines have no name until the run is read, and guesses may be junk. */
const char *region_name_slowly(const region *open) {
  for (; open && open->parent; open = open->parent) {
    if (PEEK(open->timer->kind) == TIMER_NAMED) return open->timer->text;
  }
  return "";
}
