#include "core/mpi/abi/fortran_handles.h"

#include <limits.h>

#if defined(OPEN_MPI)

MPI_Fint fortran_world = INT_MIN, fortran_finished_send = INT_MIN;
MPI_Datatype fortran_types[FORTRAN_TYPES];

void fortran_handles_learn_constants(void) {
  MPI_Request finished = (MPI_Request)(void *)ompi_request_empty;
  if (finished) fortran_finished_send = PMPI_Request_c2f(finished);
  fortran_world = PMPI_Comm_c2f(MPI_COMM_WORLD);
  for (MPI_Fint handle = 0; handle < FORTRAN_TYPES; handle++) {
    MPI_Datatype type = PMPI_Type_f2c(handle);
    if (type_is_plausible(type) && type_is_predefined(type)) fortran_types[handle] = type;
  }
}

#else

void fortran_handles_learn_constants(void) {}

#endif
