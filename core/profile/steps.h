/* The program's time steps. They belong to the process, and their MPI time is the main thread's. */
#ifndef MPITAP_CORE_PROFILE_STEPS_H
#define MPITAP_CORE_PROFILE_STEPS_H

#include "core/base/compiler.h"
#include "core/base/course_format.h"

/* Ends the open step, and begins the next. Only the best source that has been seen counts. */
COLD void steps_begin(step_source source);
COLD void steps_end(void);

/* Forgets all steps. An open one becomes the first, and begins now. */
void steps_restart(void);

#endif
