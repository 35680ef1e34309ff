/* The tables of a job's status. */
#ifndef MPITAP_CLI_TABLES_STATUS_H
#define MPITAP_CLI_TABLES_STATUS_H

#include "cli/analyse/status/status.h"
#include "cli/tables/document.h"

document status_document(const job_status *job);

/* The groups of ranks that are in the same place. */
extern const data_table places_table;

#endif
