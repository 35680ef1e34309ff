/* The status as text. */
#ifndef MPITAP_CLI_FORMATS_STATUS_H
#define MPITAP_CLI_FORMATS_STATUS_H

#include <stdio.h>

#include "cli/analyse/status/status.h"

typedef enum status_length {
  STATUS_BRIEF, /* about one screen: the largest groups and the smallest */
  STATUS_WHOLE  /* every group and every node */
} status_length;

void print_status(FILE *out, const job_status *job, status_length length);

#endif
