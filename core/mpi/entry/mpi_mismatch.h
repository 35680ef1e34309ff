/* Looks at what else is loaded in the process, before the first MPI call goes anywhere. */
#ifndef MPITAP_CORE_MPI_ENTRY_MPI_MISMATCH_H
#define MPITAP_CORE_MPI_ENTRY_MPI_MISMATCH_H

#include <stdbool.h>

/* Exits with a message if the program uses an MPI other than the one that this library was built
 * for and has brought along. Disables this copy of mpitap if another comes before it. */
void check_company(void);

/* Whether a loaded library holds a copy of the recorder. */
bool company_is_copy(const char *file);

#endif
