#include "core/mpi/sharing.h"

pthread_mutex_t tables_mutex = PTHREAD_MUTEX_INITIALIZER;
