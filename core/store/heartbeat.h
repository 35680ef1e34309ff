/* The helper thread. A stuck rank runs none of the recorder's code, so this thread shows that it is
 * alive and flushes for it. It blocks all signals and never calls MPI. */
#ifndef MPITAP_CORE_STORE_HEARTBEAT_H
#define MPITAP_CORE_STORE_HEARTBEAT_H

/* Each does nothing if the thread is that way already. */
void heartbeat_start(void);
void heartbeat_stop(void);

#endif
