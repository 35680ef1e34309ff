#include "fortran/constants.h"

#include "core/base/linkage.h"

fortran_constants found_constants;

#if defined(OPEN_MPI)

/* These are common blocks. If the program has opened its Fortran library with RTLD_LOCAL, MPI's
 * Fortran routines may be bound to that library's copy, which the recorder does not see. */
static const void *local_copy(const char *name, const void *otherwise) {
  const void *copy = linkage_local(name);
  return copy ? copy : otherwise;
}

void fortran_find_constants(void) {
  KEEP_ERRNO;
  POKE(found_constants.status_ignore,
       local_copy("mpi_fortran_status_ignore_", MPI_F_STATUS_IGNORE));
  POKE(found_constants.statuses_ignore,
       local_copy("mpi_fortran_statuses_ignore_", MPI_F_STATUSES_IGNORE));
  POKE(found_constants.bottom, local_copy("mpi_fortran_bottom_", &mpi_fortran_bottom_));
  PUBLISH(found_constants.in_place, local_copy("mpi_fortran_in_place_", &mpi_fortran_in_place_));
}

#else

/* These are in MPI's Fortran library, which the program may load after the recorder, or never. A
 * static link has no loader to ask, and so needs the references. */
extern void *MPIR_F_MPI_IN_PLACE __attribute__((weak)), *MPIR_F_MPI_BOTTOM __attribute__((weak));
/* NOLINTNEXTLINE(readability-redundant-declaration): it is not in every mpi.h, nor weak there. */
extern int MPIR_F08_MPI_IN_PLACE __attribute__((weak));
__attribute__((weak)) void mpirinitf_(void);

#define ADDRESS_OF(symbol) (&(symbol) ? (void *)&(symbol) : linkage_find(#symbol))

/* For a constant that is missing: no buffer has this address. */
static const void *value_at(void *const *variable) {
  return variable ? *variable : (const void *)&found_constants;
}

void fortran_find_constants(void) {
  KEEP_ERRNO;
  /* After a C MPI_Init, MPICH learns the addresses only within the first Fortran call. */
  void (*learn_addresses)(void) = (void (*)(void))ADDRESS_OF(mpirinitf_);
  void *const *in_place = ADDRESS_OF(MPIR_F_MPI_IN_PLACE);
  if (learn_addresses && (!MPI_F_STATUS_IGNORE || (in_place && !*in_place))) learn_addresses();
  const void *f08_in_place = ADDRESS_OF(MPIR_F08_MPI_IN_PLACE);
  POKE(found_constants.f08_in_place, f08_in_place ? f08_in_place : value_at(NULL));
  POKE(found_constants.bottom, value_at(ADDRESS_OF(MPIR_F_MPI_BOTTOM)));
  PUBLISH(found_constants.in_place, value_at(in_place));
}

#endif
