/* mpitap's timers. They nest into one tree for each thread, whichever language starts or stops
 * them, and every MPI call is charged to the timer that it was made in.
 *
 * No call here is collective, sends a message or fails. Each works on any thread, before MPI_Init,
 * after MPI_Finalize, and in a program that never starts MPI. Names are copied, and trailing blanks
 * are not part of them. Misuse gets a warning in the report. */
#ifndef MPITAP_H
#define MPITAP_H

#ifdef __cplusplus
extern "C" {
#endif

/* The same value works in C, C++ and Fortran, on every thread of this process. Never 0. */
typedef int mpitap_timer_id;

void mpitap_start(const char *name);
void mpitap_stop(const char *name);

/* The handle of the timer with this name, which now has this level. It is off when its level is
 * above MPITAP_LEVEL. A timer that was never given a level has level 0. */
mpitap_timer_id mpitap_timer(const char *name, int level);

void mpitap_start_id(mpitap_timer_id timer);
void mpitap_stop_id(mpitap_timer_id timer);

/* The seconds that the timer has run on this thread, with the current pass. */
double mpitap_elapsed(mpitap_timer_id timer);

/* Names this rank's part of a coupled model, unless MPITAP_COMPONENT has. */
void mpitap_component(const char *name);

/* Ends start-up. Only the first call counts. */
void mpitap_setup_done(void);

/* Starts the next time step. Call it from one thread, at the top of the time loop. */
void mpitap_step(void);

/* The model's clock, in seconds from any origin. Call it each step. Without mpitap_step, each call
 * also starts a step. */
void mpitap_model_time(double seconds);

/* An instant on the timeline of a trace. */
void mpitap_mark(const char *name);

/* Overrides a setting, named as in `trace_limit`, `trace-limit` or `MPITAP_TRACE_LIMIT`. Call it
 * before MPI_Init. Returns 0, or warns and returns 1 if it changed nothing. */
int mpitap_set(const char *name, const char *value);

#ifdef __cplusplus
}
#endif

#endif
