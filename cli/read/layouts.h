/* Turns the records of any release into those of format.h, so that nothing else asks which release
 * wrote them. Private to cli/read. */
#ifndef MPITAP_CLI_READ_LAYOUTS_H
#define MPITAP_CLI_READ_LAYOUTS_H

#include "cli/read/process.h"

/* How one process wrote its records. */
typedef struct layout_set {
  process_view *process; /* gets `lacks_counters`, and owns the records that had to be rewritten */
  record_layout stored[MOST_RECORD_TYPES];
  bool differs[RECORD_TYPES];
  int16_t counter_places[RECORD_TYPES][MOST_RECORD_COUNTERS]; /* among the stored ones, or -1 */
  uint32_t last_skipped;
} layout_set;

/* Starts with the layouts of version 1, which had no RECORD_LAYOUT. */
void layouts_start(layout_set *layouts, process_view *process);

/* False if the record is damaged. */
bool layouts_add(layout_set *layouts, const layout_record *record);

/* The record as format.h has it, with 0 for what its writer lacked; NULL if it is too short. One of
 * an unknown type is given as it is, with a warning in the run. */
const record_header *layouts_translate(layout_set *layouts, const record_header *record);

#endif
