/* A recorder that was linked or preloaded brings its own MPI along, which may not be the program's.
 */
#ifndef MPITAP_CORE_MPI_ENTRY_MPI_MISMATCH_H
#define MPITAP_CORE_MPI_ENTRY_MPI_MISMATCH_H

/* Exits with a message if the process holds another MPI beside that one. Its calls would otherwise
 * be shared out between the two. */
void exit_on_mpi_mismatch(void);

#endif
