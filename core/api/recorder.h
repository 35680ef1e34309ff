/* The recorder's life in a process: joining a run, flushing, and the ways to end. */
#ifndef MPITAP_CORE_API_RECORDER_H
#define MPITAP_CORE_API_RECORDER_H

#include "core/store/process.h"

/* Puts the record in the run directory and starts the heartbeat, once. `found` must outlive it. */
void recorder_attach(const launch *found, uint32_t thread);
bool recorder_is_attached(void);

/* MPI has started, or is about to end. What follows the run from the side starts and stops here. */
void recorder_open_window(void);
void recorder_close_window(void);
void recorder_restart_window(void);

/* Makes this copy of the recorder do nothing from now on. */
void recorder_disable(void);

/* Flushes to the disk, and counts the time as mpitap's own. */
void recorder_flush(void);

/* Sets the state and flushes. PROCESS_FINISHED also stops the heartbeat. */
void recorder_end(process_state state);

/* Runs at exit: records a program that only used timers, and says how to report. */
void recorder_exit(void);

#endif
