/* Neither of Debian's MPIs ever cancels a send. Behind mpitap, this library says that one was. */
#include <mpi.h>

static int asked;

int MPI_Cancel(MPI_Request *request) {
  asked = *request != MPI_REQUEST_NULL;
  return MPI_SUCCESS;
}

int MPI_Wait(MPI_Request *request, MPI_Status *status) {
  int error = PMPI_Wait(request, status);
  if (status != MPI_STATUS_IGNORE) PMPI_Status_set_cancelled(status, asked);
  return error;
}
