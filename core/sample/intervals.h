/* The time axis of a profile. The helper thread marks the window at even intervals, so an MPI call
 * does nothing for it. Each mark brings the process's usage up to date too. */
#ifndef MPITAP_CORE_SAMPLE_INTERVALS_H
#define MPITAP_CORE_SAMPLE_INTERVALS_H

/* The window has opened, opened again, or been restarted. */
void intervals_start(void);

/* The window is about to close, or the process to end. */
void intervals_mark_end(void);

/* Recording is about to be switched on or off. */
void intervals_mark_switch(void);

#endif
