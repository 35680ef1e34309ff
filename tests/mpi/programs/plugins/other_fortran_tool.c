/* A PMPI tool that counts the barriers of mpif.h and `use mpi`. */
#include <stdio.h>

void pmpi_barrier_(void *comm, void *error);

void mpi_barrier_(void *comm, void *error) {
  fputs("other tool: barrier\n", stdout);
  pmpi_barrier_(comm, error);
}
