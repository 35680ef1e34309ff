/* The stretch of the run that a profile covers, from MPI's start to its end, and points in it. */
#ifndef MPITAP_CORE_PROFILE_WINDOW_H
#define MPITAP_CORE_PROFILE_WINDOW_H

#include <stdbool.h>

/* Opening it again after a close lengthens it. */
void window_open(void);
void window_close(void);

/* Only the first call counts. */
void window_end_setup(void);
bool window_setup_has_ended(void); /* even before a restart; hold the store's lock */

/* Sets every thread's counters back to zero, and starts the window again. */
void window_restart(void);

#endif
