/* How the Fortran bindings pass their special arguments, for piggybacking. */
#ifndef MPITAP_FORTRAN_CONVENTIONS_H
#define MPITAP_FORTRAN_CONVENTIONS_H

#include "core/plugins/piggyback/routines.h"
#include "fortran/constants.h"

static int mpif_first_index(void) { return 1; }

static const binding_conventions mpif_conventions = {
    true, false, mpif_ignores_status, mpif_ignores_statuses, mpif_is_bottom, mpif_first_index};

/* Only an mpi_f08 without array descriptors is asked for MPI_BOTTOM, and it shares mpif.h's. */
static const binding_conventions f08_conventions = {
    true, true, f08_ignores_status, f08_ignores_statuses, mpif_is_bottom, f08_first_index};

#endif
