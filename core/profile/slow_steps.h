/* Keeps the longest steps one by one, with what took their time. That is the difference between two
 * snapshots of the main thread's counters. Snapshots are taken between steps, but never so often
 * that they cost more than a thousandth of the time; a long step always ends with one. */
#ifndef MPITAP_CORE_PROFILE_SLOW_STEPS_H
#define MPITAP_CORE_PROFILE_SLOW_STEPS_H

#include "core/base/course_format.h"

/* Call it between steps, with the store's lock and the recording clock. `step` has the first four
 * fields of the step that has just ended, or is null. */
void slow_steps_pass(slow_step_mark slowest[SLOW_STEPS], uint64_t clock,
                     const slow_step_mark *step);

/* The counters have been set back to zero. */
void slow_steps_restart(void);

/* For the sampler's signal handler on the main thread: that thread is at this address outside MPI.
 */
void slow_steps_note_sample(const void *address);

#endif
