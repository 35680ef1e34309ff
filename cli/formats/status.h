/* The formats of a status. */
#ifndef MPITAP_CLI_FORMATS_STATUS_H
#define MPITAP_CLI_FORMATS_STATUS_H

#include <stdio.h>

#include "cli/analyse/status/status.h"

typedef enum status_length {
  STATUS_BRIEF, /* about one screen: the largest groups and the smallest */
  STATUS_WHOLE  /* every group and every node */
} status_length;

void print_status(FILE *out, const job_status *job, status_length length);

/* One line of JSON for each rank, within one object. `only` may be NULL. Needs FEATURE_JANSSON. */
void print_status_json(FILE *out, const job_status *job, const rank_list *only);

#endif
