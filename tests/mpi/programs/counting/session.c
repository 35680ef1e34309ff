/* Two ranks that never call MPI_Init. */
#include <mpi.h>

#include "testing.h"

int main(void) {
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  int rank, data[8] = {0};
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_rank(comm, &rank);
  if (rank == 1) MPI_Send(data, 3, MPI_INT, 0, 0, comm);
  if (rank == 0) MPI_Recv(data, 8, MPI_INT, 1, 0, comm, MPI_STATUS_IGNORE);
  MPI_Barrier(comm);
  MPI_Group_free(&group);
  MPI_Comm_free(&comm);
  MPI_Session_finalize(&session);
  return 0;
}
