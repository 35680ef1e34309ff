/* Starts MPI in C, and leaves its end to mixed.F90. Requests cross the languages both ways. */
#include <mpi.h>

void finish_in_fortran(MPI_Fint *request_from_c);

void wait_in_c(MPI_Fint *fortran_request) {
  MPI_Request request = MPI_Request_f2c(*fortran_request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  static int out[3], in[64];
  int rank;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Irecv(in, 64, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Send(out, 3, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
  MPI_Fint handle = MPI_Request_c2f(request);
  finish_in_fortran(&handle);
  return 0;
}
