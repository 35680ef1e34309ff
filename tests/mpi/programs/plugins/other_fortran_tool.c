/* A PMPI tool that counts the barriers of mpif.h and `use mpi`, or those of mpi_f08 if F08
 * is defined as the name of its PMPI routine. */
#include <stdio.h>

#if defined(F08)
#define mpi_barrier_ mpi_barrier_f08_
#define pmpi_barrier_ F08
#endif

void pmpi_barrier_(void *comm, void *error);

void mpi_barrier_(void *comm, void *error) {
  fputs("other tool: barrier\n", stdout);
  pmpi_barrier_(comm, error);
}
