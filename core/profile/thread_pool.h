/* Gives each thread its state, and takes it back for the next one when the thread ends. */
#ifndef MPITAP_CORE_PROFILE_THREAD_POOL_H
#define MPITAP_CORE_PROFILE_THREAD_POOL_H

#include "core/profile/thread.h"

/* The calling thread's state, made if need be, and brought up to date unless a call is open. Null
 * if nothing can be recorded. */
thread *thread_get(void);

/* Brings it up to date even though a call is open. */
void thread_update(thread *self);

/* Makes the calling thread pass everything through. */
void thread_disable(void);

/* Sets thread_record's rank_stand_ins for all threads. Call it before the first MPI call. */
void threads_set_mpi_constants(int any_source, int proc_null, int root, int any_tag);

#endif
