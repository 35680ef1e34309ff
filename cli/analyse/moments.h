/* The moments of a trace that are worth a look: its longest waits and its slowest steps. */
#ifndef MPITAP_CLI_ANALYSE_MOMENTS_H
#define MPITAP_CLI_ANALYSE_MOMENTS_H

#include "cli/analyse/profile.h"

typedef VECTOR(moment) moment_list;

/* Those of the first rows of the wait states, and the slowest steps. The caller frees the items. */
moment_list worst_moments(const profile *model);

/* The worst moment of a row of a table, by the table's name; empty if it has none. */
moment moment_of_row(const profile *model, const char *table_name, size_t index);

/* Where a finding shows best; empty if the trace has no such moment. */
moment moment_of_finding(const profile *model, const finding *found);

#endif
