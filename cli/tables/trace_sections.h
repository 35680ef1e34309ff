/* The rows of the report's sections that come from a trace. */
#ifndef MPITAP_CLI_TABLES_TRACE_SECTIONS_H
#define MPITAP_CLI_TABLES_TRACE_SECTIONS_H

#include "cli/tables/cells.h"

void fill_wait(cell *row, const profile *model, const void *item);
void fill_region_wait(cell *row, const profile *model, const void *item);
void fill_component_wait(cell *row, const profile *model, const void *item);
void fill_path_region(cell *row, const profile *model, const void *item);
void fill_path(cell *row, const profile *model, const void *item);
void fill_path_rank(cell *row, const profile *model, const void *item);
void fill_trace(cell *row, const profile *model, const void *item);

#endif
