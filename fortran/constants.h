/* Fortran's special constants, such as MPI_IN_PLACE, which are known by their addresses. */
#ifndef MPITAP_FORTRAN_CONSTANTS_H
#define MPITAP_FORTRAN_CONSTANTS_H

#include "core/mpi/abi/vendor.h"

typedef struct fortran_constants {
  const void *in_place, *bottom, *f08_in_place, *status_ignore, *statuses_ignore;
} fortran_constants;

extern HIDDEN fortran_constants found_constants;
COLD void fortran_find_constants(void);

/* They are looked for at their first use, by when the program has loaded MPI's Fortran library. */
INLINE const fortran_constants *constants(void) {
  if (unlikely(!ACQUIRE(found_constants.in_place))) fortran_find_constants();
  return &found_constants;
}

#if defined(OPEN_MPI)

extern int mpi_fortran_in_place_, mpi_fortran_bottom_;

INLINE int f08_first_index(void) { return 1; }

INLINE bool mpif_ignores_status(const void *status) {
  return status == MPI_F_STATUS_IGNORE || status == constants()->status_ignore;
}
INLINE bool mpif_ignores_statuses(const void *statuses) {
  return statuses == MPI_F_STATUSES_IGNORE || statuses == constants()->statuses_ignore;
}
INLINE bool mpif_is_in_place(const void *buffer) {
  return buffer == constants()->in_place || buffer == &mpi_fortran_in_place_;
}
INLINE bool mpif_is_bottom(const void *buffer) {
  return buffer == constants()->bottom || buffer == &mpi_fortran_bottom_;
}
INLINE bool f08_ignores_status(const void *status) { return mpif_ignores_status(status); }
INLINE bool f08_ignores_statuses(const void *statuses) { return mpif_ignores_statuses(statuses); }
INLINE bool f08_is_in_place(const void *buffer) { return mpif_is_in_place(buffer); }

#else

/* The index of the first request in an array. Ask within an open call. */
int f08_first_index(void);

/* After a C MPI_Init, MPICH learns these addresses only within the first Fortran call. */
INLINE void learn_addresses(void) {
  if (unlikely(!MPI_F_STATUS_IGNORE)) fortran_find_constants();
}

INLINE bool mpif_ignores_status(const void *status) {
  learn_addresses();
  return status == MPI_F_STATUS_IGNORE;
}

INLINE bool mpif_ignores_statuses(const void *statuses) {
  learn_addresses();
  return statuses == MPI_F_STATUSES_IGNORE;
}

INLINE bool mpif_is_bottom(const void *buffer) { return buffer == constants()->bottom; }

INLINE bool mpif_is_in_place(const void *buffer) { return buffer == constants()->in_place; }
INLINE bool f08_ignores_status(const void *status) { return status == MPI_F08_STATUS_IGNORE; }
INLINE bool f08_ignores_statuses(const void *statuses) {
  return statuses == MPI_F08_STATUSES_IGNORE;
}
INLINE bool f08_is_in_place(const void *buffer) { return buffer == constants()->f08_in_place; }

#endif

/* The buffer comes as an array descriptor, which starts with its address. */
INLINE bool f08ts_is_in_place(const void *descriptor) {
  return f08_is_in_place(*(const void *const *)descriptor);
}

#endif
