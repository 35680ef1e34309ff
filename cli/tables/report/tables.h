/* The tables of a report, whose model is a profile. */
#ifndef MPITAP_CLI_TABLES_REPORT_TABLES_H
#define MPITAP_CLI_TABLES_REPORT_TABLES_H

#include "cli/tables/common_columns.h"

/* In the order of every format. A new table goes at the end, so that CSV keeps its columns' order.
 */
#define REPORT_TABLES(X)   \
  X(run)                   \
  X(findings)              \
  X(efficiency)            \
  X(coupling)              \
  X(phases)                \
  X(throughput)            \
  X(components)            \
  X(regions)               \
  X(calls)                 \
  X(sites)                 \
  X(sizes)                 \
  X(trace)                 \
  X(waits)                 \
  X(region_waits)          \
  X(component_waits)       \
  X(critical_path)         \
  X(critical_path_regions) \
  X(critical_path_ranks)   \
  X(ranks)                 \
  X(peers)                 \
  X(warnings)              \
  X(settings)              \
  X(sampling)              \
  X(routines)              \
  X(lines)                 \
  X(region_routines)       \
  X(region_lines)          \
  X(stacks)                \
  X(intervals)             \
  X(steps)                 \
  X(slow_steps)            \
  X(diagnoses)             \
  /* end of the list */

#define DECLARE_TABLE(name) extern const data_table name##_table;
REPORT_TABLES(DECLARE_TABLE)

document report_document(const profile *model);

#endif
