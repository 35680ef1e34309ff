/* Whether MPI is up, in the world model or through sessions. */
#ifndef MPITAP_CORE_MPI_TABLES_WORLD_H
#define MPITAP_CORE_MPI_TABLES_WORLD_H

#include "core/mpi/abi/vendor.h"

/* These two know only of what mpitap has seen start. */
bool world_is_up(void);
bool world_or_session_is_up(void);

void world_set_up(bool up);

/* Open MPI 5 has sessions, although its MPI_VERSION is 3. */
#ifdef MPI_SESSION_NULL
void world_add_session(MPI_Session session);
void world_remove_session(MPI_Session session);
#endif

/* A new group of all world ranks, which the caller frees; MPI_GROUP_NULL if there is none. */
MPI_Group world_group(void);

#endif
