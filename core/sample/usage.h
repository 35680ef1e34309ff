/* What the process uses of CPUs, memory and files within its window. Hold the store's lock. */
#ifndef MPITAP_CORE_SAMPLE_USAGE_H
#define MPITAP_CORE_SAMPLE_USAGE_H

#include "core/base/course_format.h"

/* Counts from now on, and forgets what came before. Null if there is no room for the record. */
usage_record *usage_start(void);

/* Reads the kernel's counts, unless it did so less than `gap_seconds` ago. Recording that was off
 * for a part of the time since then takes that share out of them. */
void usage_update(double gap_seconds);

/* Bytes of heap and stacks, as of the last update. */
double usage_memory(void);

#endif
