/* Finds the recorder for an MPI among those that are installed beside the front, and loads it. A
 * process gets one recorder, for the first MPI that it calls. */
#ifndef MPITAP_CORE_FRONT_RECORDERS_H
#define MPITAP_CORE_FRONT_RECORDERS_H

#include "core/base/linkage.h"
#include "core/base/loaded_objects.h"

/* Whether that MPI's calls can be recorded. If not, the user has been told why. */
bool recorder_load_for(const loaded_object *mpi);

/* Loads the install's default build, and with it that build's MPI. */
void recorder_load_default(void);

/* Both are null until a recorder is loaded, and the second also if it lacks the function. */
const recorder_services *recorder_loaded(void);
void *recorder_function(const char *name);

#endif
