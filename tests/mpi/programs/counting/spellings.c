/* Calls the Fortran entry points by each name that a compiler may give them. One rank. */
#include <mpi.h>

#include "testing.h"

#undef MPI_SEND
#undef MPI_COMM_SET_NAME
#undef MPI_PCONTROL

typedef void send_routine(void *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *,
                          MPI_Fint *);
typedef void name_routine(MPI_Fint *, const char *, MPI_Fint *, size_t);
typedef void pcontrol_routine(MPI_Fint *);
send_routine mpi_send, mpi_send_, mpi_send__, MPI_SEND;
name_routine mpi_comm_set_name, mpi_comm_set_name_, mpi_comm_set_name__, MPI_COMM_SET_NAME;
pcontrol_routine mpi_pcontrol, mpi_pcontrol_, mpi_pcontrol__, MPI_PCONTROL;

static void use(send_routine *send, name_routine *set_name, pcontrol_routine *pcontrol,
                MPI_Fint count) {
  MPI_Fint world = MPI_Comm_c2f(MPI_COMM_WORLD), type = MPI_Type_c2f(MPI_BYTE);
  MPI_Fint zero = 0, one = 1, error = -1;
  char out[8] = "abcdefg", in[8] = "", name[MPI_MAX_OBJECT_NAME];
  MPI_Request request;
  MPI_Irecv(in, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
  send(out, &count, &type, &zero, &zero, &world, &error);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(error == MPI_SUCCESS && memcmp(in, out, count) == 0);

  int length;
  set_name(&world, "abcdefghij", &error, count);
  MPI_Comm_get_name(MPI_COMM_WORLD, name, &length);
  CHECK(length == count && memcmp(name, "abcdefghij", count) == 0);

  pcontrol(&zero);
  MPI_Barrier(MPI_COMM_WORLD);
  pcontrol(&one);
}

int main(void) {
  MPI_Init(NULL, NULL);
  use(mpi_send, mpi_comm_set_name, mpi_pcontrol, 1);
  use(mpi_send_, mpi_comm_set_name_, mpi_pcontrol_, 2);
  use(mpi_send__, mpi_comm_set_name__, mpi_pcontrol__, 4);
  use(MPI_SEND, MPI_COMM_SET_NAME, MPI_PCONTROL, 8);
  MPI_Finalize();
  return 0;
}
