#include "cli/read/counters.h"

#include <math.h>

#define COUNTER_INFO(field, ...) {.name = #field, __VA_ARGS__},

static const counter_info of_site[] = {SITE_COUNTERS(COUNTER_INFO)},
                          of_region[] = {REGION_COUNTERS(COUNTER_INFO)},
                          of_process[] = {PROCESS_COUNTERS(COUNTER_INFO)};

counter_list counters_of(record_type type) {
  if (type == RECORD_SITE) return (counter_list){of_site, COUNT_OF(of_site)};
  if (type == RECORD_REGION) return (counter_list){of_region, COUNT_OF(of_region)};
  return (counter_list){of_process, COUNT_OF(of_process)};
}

static void merge(const counter_info *counter, double *total, double more) {
  if (counter->merge == COUNTER_SUM)
    *total += more;
  else if (isnan(more) || more > *total)
    *total = more;
}

void counters_add(double *totals, const process_view *process, const record_header *record) {
  counter_list list = counters_of(record->type);
  const uint64_t *values = (const uint64_t *)record + record_layouts[record->type].counters_at / 8;
  for (size_t i = 0; i < list.count; i++) {
    if (!list.items[i].column) continue;
    double value = (double)values[i];
    if (list.items[i].unit == COUNTER_TICKS) value *= process->seconds_per_tick;
    merge(&list.items[i], &totals[i], process->lacks_counters[record->type] >> i & 1 ? NAN : value);
  }
}

void counters_merge(record_type type, double *totals, const double *more) {
  counter_list list = counters_of(type);
  for (size_t i = 0; i < list.count; i++) {
    if (list.items[i].column) merge(&list.items[i], &totals[i], more[i]);
  }
}
