#include "core/mpi/fortran_handles.h"

#include <limits.h>

#include "core/mpi/communicators.h"
#include "core/mpi/datatypes.h"

#if defined(OPEN_MPI)

MPI_Comm fortran_communicators[FORTRAN_COMMUNICATORS];
MPI_Datatype fortran_types[FORTRAN_TYPES];
MPI_Fint fortran_finished_send = INT_MIN;

/* Only the end of a communicator that is known will be noticed. */
MPI_Comm communicator_from_fortran_slowly(MPI_Fint handle) {
  MPI_Comm comm = PMPI_Comm_f2c(handle);
  if (communicator_find(HANDLE_KEY(comm))) POKE(fortran_communicators[handle], comm);
  return comm;
}

void fortran_handles_forget_communicators(void) {
  for (int handle = 0; handle < FORTRAN_COMMUNICATORS; handle++)
    POKE(fortran_communicators[handle], NULL);
}

void fortran_handles_learn_constants(void) {
  MPI_Request finished = (MPI_Request)(void *)ompi_request_empty;
  if (finished) fortran_finished_send = PMPI_Request_c2f(finished);
  for (MPI_Fint handle = 0; handle < FORTRAN_TYPES; handle++) {
    MPI_Datatype type = PMPI_Type_f2c(handle);
    if (type && type != MPI_DATATYPE_NULL && datatype_is_predefined(type))
      POKE(fortran_types[handle], type);
  }
}

#else

void fortran_handles_forget_communicators(void) {}
void fortran_handles_learn_constants(void) {}

#endif
