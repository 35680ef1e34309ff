/* Where a layer's calls may go, besides the next definition of their symbol. The file that defines
 * one of these declares MPI's routines without their types, so it cannot include mpi.h. */
#ifndef MPITAP_CORE_MPI_ABI_PMPI_ROUTINES_H
#define MPITAP_CORE_MPI_ABI_PMPI_ROUTINES_H

typedef struct twin_table {
  /* The profiling twins (PMPI_Send, pmpi_send_) in the static library; null in the shared one. */
  void *const *routines;
  struct carrier *const *carriers; /* for a job that piggybacks */
} twin_table;

#endif
