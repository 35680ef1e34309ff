/* MPI_PCONTROL from Fortran. It has no IERROR, so nothing is ever written to an argument. */
#include "core/mpi/entry/wrapper.h"

extern HIDDEN const layer_tables mpif_layer, f08_layer;

/* `name` and `length` are whatever is in their registers. */
typedef void pcontrol_routine(const MPI_Fint *level, const char *name, size_t length);

OPENS_CALLS static void obey_and_forward(entry_point *entry, const layer_tables *layer,
                                         const MPI_Fint *level, const char *name, size_t length,
                                         const void *caller) {
  pcontrol_routine *next = entry_next(entry, layer);
  if (call_is_nested(entry, caller, STACK_ADDRESS)) return next(level, name, length);
  /* Older compilers pass the length as 32 bits, and leave junk above them. */
  hook_site *hooks =
      call_open_pcontrol(entry->binding, *level, entry->binding == BINDING_F08 ? NULL : name,
                         (uint32_t)length, caller, STACK_ADDRESS);
  if (mpi_is_up()) next(level, name, length);
  call_close_pcontrol(hooks, MPI_SUCCESS);
}

#define PCONTROL(routine, its_binding, layer)                                   \
  EXPORT void routine(const MPI_Fint *level, const char *name, size_t length) { \
    static entry_point entry = {.binding = (its_binding), .symbol = #routine};  \
    obey_and_forward(&entry, &(layer), level, name, length, CALLER);            \
  }

PCONTROL(mpi_pcontrol, BINDING_FORTRAN, mpif_layer)
PCONTROL(mpi_pcontrol_, BINDING_FORTRAN, mpif_layer)
PCONTROL(mpi_pcontrol__, BINDING_FORTRAN, mpif_layer)
PCONTROL(MPI_PCONTROL, BINDING_FORTRAN, mpif_layer)
PCONTROL(mpi_pcontrol_f08_, BINDING_F08, f08_layer)
