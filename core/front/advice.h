/* What the front tells the user when it has no recorder for an MPI, once on each node. */
#ifndef MPITAP_CORE_FRONT_ADVICE_H
#define MPITAP_CORE_FRONT_ADVICE_H

#include "core/base/loaded_objects.h"

/* `lib` is the install's directory of that name. `fault` is the loader's error, or "". */
void advise_on_missing_recorder(const loaded_object *mpi, const char *lib, const char *fault);

void advise_on_second_mpi(const loaded_object *mpi);

#endif
