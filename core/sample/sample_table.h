/* Adds up samples in the process's records. Hold the store's lock for all of this. */
#ifndef MPITAP_CORE_SAMPLE_SAMPLE_TABLE_H
#define MPITAP_CORE_SAMPLE_SAMPLE_TABLE_H

#include "core/base/format.h"
#include "core/sample/sample_signal.h"

typedef enum thread_role { ROLE_MAIN, ROLE_WORKER, ROLE_MPI } thread_role;

void sample_table_add(sampler_record *totals, const raw_sample *sample, thread_role role);

#endif
