/* The stretch of the run that a profile covers, from MPI's start to its end, and points in it. */
#ifndef MPITAP_CORE_PROFILE_WINDOW_H
#define MPITAP_CORE_PROFILE_WINDOW_H

#include <stdbool.h>

#include "core/base/kernel_counts.h"

/* Opening it again after a close lengthens it. */
void window_open(void);
void window_close(void);

/* The thread that opened it, and that thread's ticks in MPI since then, with any open call. Any
 * thread that holds the store's lock may ask. */
kernel_thread window_main_thread(void);
uint64_t window_mpi_ticks(uint64_t now);

/* Only the first call counts. */
void window_end_setup(void);
bool window_setup_has_ended(void); /* even before a restart; hold the store's lock */

/* Sets every thread's counters back to zero, and starts the window again. */
void window_restart(void);

#endif
