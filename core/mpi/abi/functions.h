/* Every function of this MPI that is wrapped, by its id. The generator writes the table. */
#ifndef MPITAP_CORE_MPI_ABI_FUNCTIONS_H
#define MPITAP_CORE_MPI_ABI_FUNCTIONS_H

#include "core/profile/sites.h"

extern HIDDEN const function_info function_table[];
extern HIDDEN const uint16_t function_count;

#endif
