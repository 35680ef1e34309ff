/* Reads what the kernel knows of this process's use of CPUs, memory and files. These allocate
 * nothing, need little stack, and give NAN for what cannot be read. Compare such a figure with
 * isless or isgreater: for NAN, < and > end a program that traps invalid arithmetic. */
#ifndef MPITAP_CORE_BASE_KERNEL_COUNTS_H
#define MPITAP_CORE_BASE_KERNEL_COUNTS_H

#include <time.h>

#include "core/base/course_format.h"

typedef struct kernel_thread {
  int id, proc_id; /* in a PID namespace, /proc may number it otherwise */
  clockid_t cpu_clock;
} kernel_thread;

kernel_thread kernel_this_thread(void);

/* Since the thread, or for the bytes the process, began. */
kernel_counts kernel_read_counts(kernel_thread which);

/* Only the two times, of which the CPU time may lag by a tick of the kernel. */
kernel_counts kernel_read_times(int proc_id);

typedef struct kernel_memory {
  double peak_resident;
  double anonymous; /* heap and stacks, resident or swapped */
} kernel_memory;

kernel_memory kernel_read_memory(void);

/* The bytes that the node could still give to programs. */
double kernel_free_memory(void);

/* The tightest limit of this process's control groups, as batch systems and containers set them. */
double kernel_memory_limit(void);

#endif
