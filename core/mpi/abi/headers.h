/* Every prototype of the installed MPI. The wrapper generator reads this through the preprocessor.
 */
#ifndef MPITAP_CORE_MPI_ABI_HEADERS_H
#define MPITAP_CORE_MPI_ABI_HEADERS_H

/* Open MPI hides what MPI-3 removed, yet still exports it for old programs. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#define OMPI_WANT_MPI_INTERFACE_WARNING 0

#include <mpi.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#endif
