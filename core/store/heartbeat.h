/* The helper thread. A stuck rank runs none of the recorder's code, so this thread shows that it is
 * alive and flushes for it. It blocks all signals and never calls MPI. */
#ifndef MPITAP_CORE_STORE_HEARTBEAT_H
#define MPITAP_CORE_STORE_HEARTBEAT_H

#include <stdint.h>

/* Work for the helper thread. It gets CLOCK_MONOTONIC, and returns when it is next due. */
typedef int64_t heartbeat_task(int64_t now_ns);

/* Makes a task due at once, whether it is new or not. */
void heartbeat_add_task(heartbeat_task *task);

/* Each does nothing if the thread is that way already. */
void heartbeat_start(void);
void heartbeat_stop(void);

#endif
