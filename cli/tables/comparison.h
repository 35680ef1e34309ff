/* The tables of a comparison of two runs. */
#ifndef MPITAP_CLI_TABLES_COMPARISON_H
#define MPITAP_CLI_TABLES_COMPARISON_H

#include "cli/analyse/comparison.h"
#include "cli/tables/document.h"

document comparison_document(const comparison *result);

#endif
