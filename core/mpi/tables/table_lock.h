/* The lock of the tables that all threads share. It is taken only if MPI lets threads call at once.
 * Its holder may take the store's lock and write to the trace, but never calls MPI. */
#ifndef MPITAP_CORE_MPI_TABLES_TABLE_LOCK_H
#define MPITAP_CORE_MPI_TABLES_TABLE_LOCK_H

#include <pthread.h>
#include <stdbool.h>

#include "core/profile/call.h"

extern HIDDEN pthread_mutex_t tables_mutex;
extern HIDDEN bool many_threads; /* MPI lets threads call at once */

/* Takes the lock into use, for good. */
void tables_share(void);

INLINE bool threads_compete(void) { return !IS_PLAIN && unlikely(many_threads); }

INLINE bool tables_lock(void) {
  if (!threads_compete()) return false;
  pthread_mutex_lock(&tables_mutex);
  return true;
}

INLINE void tables_unlock(const bool *locked) {
  if (unlikely(*locked)) pthread_mutex_unlock(&tables_mutex);
}

#define TABLES_LOCKED \
  __attribute__((cleanup(tables_unlock), unused)) const bool tables_locked = tables_lock()

#endif
