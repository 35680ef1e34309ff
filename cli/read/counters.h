/* Sums up the counters that core/base/counters.h gives a column, so that a new one needs no code.
 */
#ifndef MPITAP_CLI_READ_COUNTERS_H
#define MPITAP_CLI_READ_COUNTERS_H

#include "cli/read/process.h"

typedef enum counter_unit { COUNTER_COUNT, COUNTER_BYTES, COUNTER_TICKS } counter_unit;
typedef enum counter_merge { COUNTER_SUM, COUNTER_MAX } counter_merge;

typedef struct counter_info {
  const char *name;
  const char *column; /* NULL for one that the analyses read by its field */
  counter_unit unit;
  counter_merge merge;
  const char *meaning;
  const char *heading; /* for people; without one they see `column` */
} counter_info;

typedef struct counter_list {
  const counter_info *items;
  size_t count;
} counter_list;

/* Those of RECORD_SITE, RECORD_REGION or RECORD_PROCESS. */
counter_list counters_of(record_type type);

/* The place of a site's counter in that list. */
#define SITE_COUNTER_INDEX(name) \
  ((offsetof(site_record, name) - record_layouts[RECORD_SITE].counters_at) / sizeof(uint64_t))

/* `totals` and `more` have MOST_COUNTERS values in the order of that list, and start as 0. Ticks
 * become seconds. A total is NAN if a process was recorded by a release without that counter. */
void counters_add(double *totals, const process_view *process, const record_header *record);
void counters_merge(record_type type, double *totals, const double *more);

#endif
