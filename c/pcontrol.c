/* MPI_Pcontrol from C. It is obeyed and passed on, but not counted. */
#include "core/api/pcontrol.h"

#include <stdarg.h>

#include "core/mpi/entry/wrapper.h"

extern HIDDEN const layer_tables c_layer;

WRAPPER int MPI_Pcontrol(const int level, ...) {
  static entry_point entry = {.binding = BINDING_C, .symbol = "MPI_Pcontrol"};
  __typeof__(MPI_Pcontrol) *next = entry_next(&entry, &c_layer);
  /* These come from registers, so they can be read whether or not they were passed. Tools behind
   * this one may want the later ones. */
  va_list list;
  va_start(list, level);
  const char *second = va_arg(list, const char *);
  void *third = va_arg(list, void *), *fourth = va_arg(list, void *);
  va_end(list);
  if (call_is_nested(&entry, CALLER, STACK_ADDRESS)) return next(level, second, third, fourth);

  const char *name = second;
  const void *caller = CALLER;
  if (pcontrol_unwrap) pcontrol_unwrap(&name, &caller, STACK_ADDRESS);
  hook_site *hooks = call_open_pcontrol(caller == CALLER ? BINDING_C : BINDING_CXX, level, name,
                                        PCONTROL_C_STRING, caller, STACK_ADDRESS);
  int error = mpi_is_up() ? next(level, second, third, fourth) : MPI_SUCCESS;
  call_close_pcontrol(hooks, error);
  return error;
}
