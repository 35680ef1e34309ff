/* Columns that several tables have. */
#ifndef MPITAP_CLI_TABLES_COMMON_COLUMNS_H
#define MPITAP_CLI_TABLES_COMMON_COLUMNS_H

#include "cli/analyse/profile.h"
#include "cli/tables/document.h"

/* Four fields, which are null for NULL. `item` is a code_place. */
void put_place(cell *row, const void *item);
/* The fields of a call site: the function, its place and its callers. */
void put_call(cell *row, const char *function, const code_place *place, caller_list callers);
void put_path(cell *row, region_path path);
/* `row` must be of a profile. People see the column only if the job has several components. */
void put_component(cell *row, uint32_t component);
/* The counters of a type of record that the run format declares with a column. */
void put_counters(cell *row, record_type type, const double *totals);
/* `item` points at a text. */
void put_warning(cell *row, const void *item);

/* "MPI_Recv at halo.c:12", or NULL without a function. The caller frees. */
char *call_phrase(const char *function, const code_place *place, caller_list callers);

#endif
