/* The start and the end of MPI, in the world model and with sessions. */
#ifndef MPITAP_CORE_MPI_ENTRY_LIFECYCLE_H
#define MPITAP_CORE_MPI_ENTRY_LIFECYCLE_H

#include "core/mpi/abi/vendor.h"
#include "core/mpi/account/aborts.h"
#include "core/profile/thread.h"

/* Before any call that starts MPI, so that a hang in it is on record. */
void mpi_starting(thread *self);

/* After such a call has succeeded, while it is still open. */
void world_started(thread *self);

/* After it has closed. */
void mpi_running(void);

/* Whether MPI has started and not ended. If not, it aborts even in MPI_Pcontrol. */
bool mpi_is_up(void);

/* Before MPI_Finalize opens, once it has, and after it has closed. */
void world_ending(void);
void mpi_save(void);
void world_ended(int error);

/* After the end of the world or of a session. */
void mpi_ended(int error);

#ifdef MPI_SESSION_NULL
void session_started(thread *self, MPI_Session session);
void session_ending(MPI_Session session);
#endif

#endif
