/* The C half of heat.f90. */
#include <mpi.h>

/* Fills rod[0] and rod[cells + 1] from the neighbours. The rod's two ends are insulated. */
void exchange_halo(double *rod, int cells, MPI_Fint fortran_comm) {
  MPI_Comm comm = MPI_Comm_f2c(fortran_comm);
  int rank, ranks;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  int right = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  rod[0] = rod[1];
  rod[cells + 1] = rod[cells];

  MPI_Request requests[4];
  MPI_Status statuses[4];
  MPI_Irecv(&rod[0], 1, MPI_DOUBLE, left, 0, comm, &requests[0]);
  MPI_Irecv(&rod[cells + 1], 1, MPI_DOUBLE, right, 0, comm, &requests[1]);
  MPI_Isend(&rod[1], 1, MPI_DOUBLE, left, 0, comm, &requests[2]);
  MPI_Isend(&rod[cells], 1, MPI_DOUBLE, right, 0, comm, &requests[3]);
  MPI_Waitall(4, requests, statuses);
}
