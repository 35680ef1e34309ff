/* A PMPI tool that counts three functions. With -DFROM_INIT it wraps MPI_Init too. */
#include <mpi.h>
#include <stdio.h>

static int sends, broadcasts, ranks;

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  sends++;
  return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  broadcasts++;
  return PMPI_Bcast(buffer, count, type, root, comm);
}

int MPI_Comm_rank(MPI_Comm comm, int *rank) {
  ranks++;
  return PMPI_Comm_rank(comm, rank);
}

#ifdef FROM_INIT
int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }
#endif

__attribute__((destructor)) static void report(void) {
  if (sends + broadcasts + ranks) printf("other tool: %d %d %d\n", sends, broadcasts, ranks);
}
