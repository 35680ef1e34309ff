/* Keeps a trace in step across a pause. Messages are paired by their order in a channel, and ranks
 * pause at different moments, so those that are not traced must still be counted. The caller holds
 * the tables' lock, except for channels_catch_up. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_CHANNELS_H
#define MPITAP_CORE_MPI_ACCOUNT_CHANNELS_H

#include "core/mpi/tables/requests.h"

typedef enum direction { SENT, RECEIVED } direction;

/* A message took its turn, but has no place in the trace. */
void channel_skip(thread *self, direction way, envelope message);

/* A receive was posted during the pause, and may outlast it. */
void channel_defer(request *entry);

/* Writes what the pause left out. A tracing thread calls it before its first call. */
void channels_catch_up(thread *self);

#endif
