/* Bins what the ranks' main threads did into the rows and columns of a trace_overview. */
#ifndef MPITAP_CLI_TRACE_OVERVIEW_H
#define MPITAP_CLI_TRACE_OVERVIEW_H

#include "cli/trace/overview_cells.h"
#include "cli/trace/timeline.h"

typedef struct overview overview;

typedef enum doing { DOING_COMPUTING, DOING_WAITING, DOING_COMMUNICATING, DOINGS } doing;

/* `components` has one for each process, or NO_ID to leave it out. Each component gets a row, even
 * if that makes more than `most_rows`. `most_cells` may be 0, for no limit. */
overview *overview_start(const timeline *line, const uint32_t *components, size_t most_rows,
                         size_t most_columns, size_t most_cells);

/* Adds `share` of a span. A process's computing must be added in the order of time. */
void overview_add(overview *bins, const trace_process *process, doing what, trace_time from,
                  trace_time to, double share);

/* Frees `bins`. The caller frees the result's rows and cells. */
trace_overview overview_end(overview *bins);

#endif
