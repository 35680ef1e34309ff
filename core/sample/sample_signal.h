/* The signal that takes a sample, and its handler.
 *
 * It is the one with which glibc passes setuid to all threads. glibc keeps that signal out of every
 * mask, set and sigaction of the program. So the program cannot block it, which would later end a
 * ppoll with EINTR, nor receive it, nor reset its handler. */
#ifndef MPITAP_CORE_SAMPLE_SAMPLE_SIGNAL_H
#define MPITAP_CORE_SAMPLE_SAMPLE_SIGNAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

enum { SAMPLE_SIGNAL = 33, QUEUE_LENGTH = 512 };

typedef struct raw_sample {
  uint64_t at;     /* in ticks */
  uint64_t cpu_ns; /* that the thread has used since its last sample */
  uint32_t thread, region;
  bool recording, in_mpi, in_recorder;
  uint32_t depth;
  uintptr_t addresses[]; /* as in a sample_record */
} raw_sample;

/* The handler adds to the queue of the thread that it runs on, and the holder of the store's lock
 * takes from it. A timer names the queue in its signal's value. */
typedef struct sample_queue {
  uint64_t added, taken;
  uint64_t cpu_ns;     /* the thread's CPU clock at its last sample */
  uint32_t most_depth; /* 1 without stacks */
  char *samples;       /* QUEUE_LENGTH of them */
} sample_queue;

static inline size_t raw_sample_size(uint32_t most_depth) {
  return sizeof(raw_sample) + most_depth * sizeof(uintptr_t);
}

static inline raw_sample *queue_slot(const sample_queue *queue, uint64_t number) {
  return (raw_sample *)(queue->samples +
                        number % QUEUE_LENGTH * raw_sample_size(queue->most_depth));
}

/* Puts the handler in front of glibc's, which is there once a thread has been created. Call it on
 * the thread that starts MPI. False if this C library or processor is another. */
bool sample_signal_install(void);

/* 0 if the clock's thread is gone. It is safe in a handler. */
uint64_t cpu_clock_ns(clockid_t clock);

#endif
