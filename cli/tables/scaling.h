/* The tables of runs of several sizes. */
#ifndef MPITAP_CLI_TABLES_SCALING_H
#define MPITAP_CLI_TABLES_SCALING_H

#include "cli/analyse/scaling/scaling.h"
#include "cli/tables/document.h"

document scaling_document(const scaling *study);

#endif
