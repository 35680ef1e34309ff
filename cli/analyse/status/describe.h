/* The phrases that groups and diagnoses are made of. */
#ifndef MPITAP_CLI_ANALYSE_STATUS_DESCRIBE_H
#define MPITAP_CLI_ANALYSE_STATUS_DESCRIBE_H

#include <stdio.h>

#include "cli/analyse/rank_names.h"
#include "cli/analyse/status/status.h"

/* Prints ranks_phrase. */
void describe_ranks(FILE *out, const job_status *job, const rank_list *ranks);

/* "MPI_Recv at halo.c:12" */
void describe_site(FILE *out, const char *function, const code_place *place);

/* "from rank 1, tag 7, on MPI_COMM_WORLD" for a thread's open call. It may be empty. */
void describe_arguments(FILE *out, const job_status *job, const thread_status *thread);

/* "MPI_Irecv at halo.c:10, from rank 1, tag 7, on MPI_COMM_WORLD" */
void describe_request(FILE *out, const job_status *job, const operation_status *request);

/* Whether the thread is waiting or polling for that request. */
bool thread_awaits(const thread_status *thread, const operation_status *operation);

#endif
