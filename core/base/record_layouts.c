/* The layouts that this release writes. */
#include "core/base/format.h"

#include <stddef.h>

#include "core/base/course_format.h"

#define COUNTER_NAME(name, ...) " " #name
#define FIELDS(name) \
  { sizeof(name##_record), sizeof(name##_record), #name }
#define WITH_TAIL(name, tail) \
  { offsetof(name##_record, tail), offsetof(name##_record, tail), #name }
#define WITH_COUNTERS(name, list)                                            \
  {                                                                          \
    sizeof(name##_record) - 8 * COUNT_COUNTERS(list), sizeof(name##_record), \
        #name list(COUNTER_NAME)                                             \
  }

const record_layout record_layouts[RECORD_TYPES] = {
    [RECORD_PROCESS] = WITH_COUNTERS(process, PROCESS_COUNTERS),
    [RECORD_TEXT] = WITH_TAIL(text, text),
    [RECORD_NOTE] = WITH_TAIL(note, text),
    [RECORD_ANCHOR] = FIELDS(anchor),
    [RECORD_MODULE] = WITH_TAIL(module, path),
    [RECORD_FUNCTION] = WITH_TAIL(function, name),
    [RECORD_NAME] = WITH_TAIL(name, text),
    [RECORD_GROUP] = WITH_TAIL(group, runs),
    [RECORD_COMMUNICATOR] = FIELDS(communicator),
    [RECORD_REQUEST] = FIELDS(request),
    [RECORD_SAMPLER] = WITH_COUNTERS(sampler, SAMPLER_COUNTERS),
    [RECORD_SAMPLE] = WITH_COUNTERS(sample, SAMPLE_COUNTERS),
    [RECORD_USAGE] = FIELDS(usage),
    [RECORD_INTERVALS] = FIELDS(intervals),
    [RECORD_STEPS] = FIELDS(steps),
    [RECORD_THREAD] = FIELDS(thread),
    [RECORD_SITE] = WITH_COUNTERS(site, SITE_COUNTERS),
    [RECORD_SIZE] = WITH_COUNTERS(size, SIZE_COUNTERS),
    [RECORD_PEER] = WITH_COUNTERS(peer, PEER_COUNTERS),
    [RECORD_TEAM] = WITH_COUNTERS(team, TEAM_COUNTERS),
    [RECORD_REGION] = WITH_COUNTERS(region, REGION_COUNTERS),
};
