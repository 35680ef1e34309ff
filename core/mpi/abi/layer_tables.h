/* Where a layer's calls may go, besides the next definition of their symbol. The file that defines
 * one of these declares MPI's routines without their types, so it cannot include mpi.h. */
#ifndef MPITAP_CORE_MPI_ABI_LAYER_TABLES_H
#define MPITAP_CORE_MPI_ABI_LAYER_TABLES_H

typedef struct layer_tables {
  /* PMPI_Send, pmpi_send_ and so on in the static library; null in the shared one. */
  void *const *pmpi_routines;
  struct piggyback_routine *const *piggyback_routines; /* for a job that piggybacks */
} layer_tables;

#endif
