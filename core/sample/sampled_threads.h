/* The process's threads, as /proc lists them, each with a timer on its CPU clock and a queue of
 * samples. Hold the store's lock for all of this. */
#ifndef MPITAP_CORE_SAMPLE_SAMPLED_THREADS_H
#define MPITAP_CORE_SAMPLE_SAMPLED_THREADS_H

#include <sys/types.h>

#include "core/sample/sample_signal.h"

typedef enum timer_state { TIMER_WANTED, TIMER_RUNNING, TIMER_CRAMPED, TIMER_REFUSED } timer_state;

typedef struct sampled_thread {
  struct sampled_thread *next;
  pid_t id;
  bool of_mpi; /* it appeared while MPI started, so it does none of the program's work */
  timer_state state;
  int timer;
  sample_queue queue;
} sampled_thread;

extern sampled_thread *sampled_threads;

/* Adds the threads that are new, and the calling one. False if there are none. */
bool sampled_threads_search(bool of_mpi);

/* Removes those that have ended. Empty their queues first. */
void sampled_threads_drop_ended(void);

/* Gives a timer to each that lacks one and can bear it. Only the helper thread may call it. */
void sampled_threads_start_timers(uint32_t most_depth);
void sampled_threads_stop_timers(void);

/* Whether it neither runs nor waits for a CPU. */
bool sampled_thread_sleeps(pid_t id);

#endif
