#include "core/mpi/tables/table_lock.h"

pthread_mutex_t tables_mutex = PTHREAD_MUTEX_INITIALIZER;
bool many_threads;
