/* Drives the core as a wrapper would. It is C, as the core's inline headers are. */
#ifndef MPITAP_TESTS_CORE_DRIVER_H
#define MPITAP_TESTS_CORE_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

/* Joins the run "mpitap-unit" in the current directory. Launches differ by `launcher`. */
void drive_start(int rank, uint64_t launcher);
void drive_trace(uint64_t budget);
void drive_finish(void);

/* Calls from one of several places, numbered from 0. */
void drive_send(int place, int peer, uint64_t bytes);
void drive_failed_poll(int place);
void drive_call_that_hangs(int peer, int tag);

#endif
