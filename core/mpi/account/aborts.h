/* The end of a job by MPI_Abort: the program's, or a plugin's. */
#ifndef MPITAP_CORE_MPI_ACCOUNT_ABORTS_H
#define MPITAP_CORE_MPI_ACCOUNT_ABORTS_H

#include "core/base/compiler.h"

void mpi_aborting(int code);

/* Says why, and aborts. Only what a plugin asks for may lead here. */
_Noreturn void mpi_stop_job(const char *format, ...) PRINTF(1);

#endif
