/* Samples where the process's threads compute. A timer on each thread's CPU clock sends it a
 * signal, whose handler only queues the sample. The helper thread finds new threads, and moves what
 * is queued into the record. An MPI call does nothing for any of this. */
#ifndef MPITAP_CORE_SAMPLE_SAMPLER_H
#define MPITAP_CORE_SAMPLE_SAMPLER_H

/* Call it before MPI starts, to tell the program's threads from MPI's. */
void sampler_prepare(void);

/* Call it on the thread that has started MPI, when the helper thread runs. If sampling is wanted
 * but cannot be had, the report says why. */
void sampler_start(void);

/* Moves what is queued into the record: before a flush, and before a library is unloaded. */
void sampler_collect(void);

void sampler_stop(void);

#endif
