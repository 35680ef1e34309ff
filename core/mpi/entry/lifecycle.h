/* The start and the end of MPI, in the world model and with sessions. */
#ifndef MPITAP_CORE_MPI_ENTRY_LIFECYCLE_H
#define MPITAP_CORE_MPI_ENTRY_LIFECYCLE_H

#include "core/mpi/abi/vendor.h"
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

/* Open MPI 5 has sessions, although its MPI_VERSION is 3. */
#ifdef MPI_SESSION_NULL
void session_started(thread *self, MPI_Session session);
void session_ending(MPI_Session session);
void session_ended(int error);
#endif

void mpi_aborting(int code);

/* Says why, and aborts. Only what a plugin asks for may lead here. */
_Noreturn void mpi_stop_job(const char *format, ...) PRINTF(1);

/* For a wait outside MPI: lets it finish what other ranks may be waiting for. */
void mpi_keep_progress(void);

/* A new group of all world ranks, which the caller frees; MPI_GROUP_NULL if there is none. */
MPI_Group world_group(void);

#endif
