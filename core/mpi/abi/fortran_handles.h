/* Fortran's handles as C's, and back. Open MPI's conversions are calls that cost as much as the
 * rest of a wrapper, so the predefined handles are remembered. No others are: they may be freed
 * through PMPI, unseen, and their numbers used again. */
#ifndef MPITAP_CORE_MPI_ABI_FORTRAN_HANDLES_H
#define MPITAP_CORE_MPI_ABI_FORTRAN_HANDLES_H

#include "core/mpi/abi/vendor.h"

/* When MPI has started. */
void fortran_handles_learn_constants(void);

#if defined(MPI_ABI_VERSION)
#define FROM_FORTRAN(kind, handle) PMPI_##kind##_fromint(handle)
#else
#define FROM_FORTRAN(kind, handle) FROM_FORTRAN_##kind(handle)
#endif

#if defined(MPI_ABI_VERSION)

#define TO_FORTRAN(kind, handle) PMPI_##kind##_toint(handle)

#elif defined(OPEN_MPI)

enum { FORTRAN_TYPES = 128 };

extern HIDDEN MPI_Fint fortran_world, fortran_finished_send;
extern HIDDEN MPI_Datatype fortran_types[FORTRAN_TYPES]; /* null unless predefined */

INLINE MPI_Comm communicator_from_fortran(MPI_Fint handle) {
  return handle == fortran_world ? MPI_COMM_WORLD : PMPI_Comm_f2c(handle);
}

INLINE MPI_Datatype type_from_fortran(MPI_Fint handle) {
  if (unlikely((unsigned)handle >= FORTRAN_TYPES)) return PMPI_Type_f2c(handle);
  MPI_Datatype known = fortran_types[handle];
  return likely(known) ? known : PMPI_Type_f2c(handle);
}

INLINE MPI_Request request_from_fortran(MPI_Fint handle) {
  return handle == fortran_finished_send ? (MPI_Request)(void *)ompi_request_empty
                                         : PMPI_Request_f2c(handle);
}

#define FROM_FORTRAN_Comm(handle) communicator_from_fortran(handle)
#define FROM_FORTRAN_File(handle) PMPI_File_f2c(handle)
#define FROM_FORTRAN_Message(handle) PMPI_Message_f2c(handle)
#define FROM_FORTRAN_Op(handle) PMPI_Op_f2c(handle)
#define FROM_FORTRAN_Request(handle) request_from_fortran(handle)
#define FROM_FORTRAN_Session(handle) PMPI_Session_f2c(handle)
#define FROM_FORTRAN_Type(handle) type_from_fortran(handle)
#define FROM_FORTRAN_Win(handle) PMPI_Win_f2c(handle)
#define TO_FORTRAN(kind, handle) PMPI_##kind##_c2f(handle)

#else

#define FROM_FORTRAN_Comm(handle) ((MPI_Comm)(handle))
#define FROM_FORTRAN_File(handle) PMPI_File_f2c(handle)
#define FROM_FORTRAN_Message(handle) ((MPI_Message)(handle))
#define FROM_FORTRAN_Op(handle) ((MPI_Op)(handle))
#define FROM_FORTRAN_Request(handle) ((MPI_Request)(handle))
#define FROM_FORTRAN_Session(handle) ((MPI_Session)(handle))
#define FROM_FORTRAN_Type(handle) ((MPI_Datatype)(handle))
#define FROM_FORTRAN_Win(handle) ((MPI_Win)(handle))
#define TO_FORTRAN(kind, handle) ((MPI_Fint)(handle)) /* but not for a file */

#endif

#endif
