/* Keeps a trace in step across a pause. Messages are paired by their order in a channel, and ranks
 * pause at different moments, so those that are not traced must still be counted. The caller holds
 * the tables' lock, except for channels_catch_up. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_CHANNELS_H
#define MPITAP_CORE_MPI_ACCOUNT_CHANNELS_H

#include "core/mpi/account/counts.h"
#include "core/mpi/tables/requests.h"

/* A message took its turn, but has no place in the trace. */
COLD void channel_skip(thread *self, direction way, envelope message);

/* A receive was posted during the pause, and may outlast it. */
COLD void channel_defer(request *entry);

/* What a call writes about requests during the pause has no traced call to end it. */
INLINE void channels_end_call(thread *self) {
  trace_writer *trace = &self->trace;
  if (!is_tracing(self) && is_counting(self) && trace->cursor != trace->start + *trace->used)
    trace_instant(trace, TRACE_QUIET, NO_ID, self->left_at);
}

/* Writes what the pause left out. A tracing thread calls it before its first call. */
void channels_catch_up(thread *self);

#endif
