/* Where this process's threads may run, and how many of them are at work. */
#ifndef MPITAP_CORE_SAMPLE_CORES_H
#define MPITAP_CORE_SAMPLE_CORES_H

#include "core/base/course_format.h"

/* Notes the launcher, and how many CPUs a core has. */
void cores_describe_launch(usage_record *usage);

/* Notes how many CPUs the node has for the job. Only the helper thread may call it, as it changes
 * that thread's binding for a moment. */
void cores_count_node(usage_record *usage);

/* Adds what the threads have done in the `seconds` since the last call, of which the share
 * `recorded` counts. Hold the store's lock. */
void cores_watch_threads(usage_record *usage, double seconds, double recorded);

#endif
