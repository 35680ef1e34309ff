#include "core/mpi/sharing.h"

bool tables_are_shared;
pthread_mutex_t tables_mutex = PTHREAD_MUTEX_INITIALIZER;
