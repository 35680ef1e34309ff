#include "core/mpi/tables/table_lock.h"

pthread_mutex_t tables_mutex = PTHREAD_MUTEX_INITIALIZER;
bool many_threads;

void tables_share(void) {
  STORE_LOCKED;
  if (many_threads) return;
  many_threads = true;
  this_process->flags |= PROCESS_MANY_THREADS;
  epoch_advance();
}
