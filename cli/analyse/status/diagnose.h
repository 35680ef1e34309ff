/* The kinds of diagnosis. Each adds what it finds to the status. */
#ifndef MPITAP_CLI_ANALYSE_STATUS_DIAGNOSE_H
#define MPITAP_CLI_ANALYSE_STATUS_DIAGNOSE_H

#include "cli/analyse/status/waits.h"
#include "cli/support/text.h"

/* Takes `ranks` and the text. */
void diagnosis_add(job_status *job, const char *kind, bool certain, rank_list ranks,
                   text_builder *text);

/* "ranks 0-3 wait", "rank 2 waits", or if `first` of them no longer runs, "... waited". */
void describe_waiting(FILE *out, const job_status *job, const rank_list *ranks,
                      const rank_status *first);

void diagnose_mismatches(job_status *job, const waits *found);
void diagnose_absences(job_status *job, const waits *found);

#endif
