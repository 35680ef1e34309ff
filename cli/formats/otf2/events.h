/* The event files of an OTF2 archive. Include it only if HAVE_OTF2. */
#ifndef MPITAP_CLI_FORMATS_OTF2_EVENTS_H
#define MPITAP_CLI_FORMATS_OTF2_EVENTS_H

#include "cli/formats/otf2/definitions.h"

/* Writes the files of one process's threads, and sets their entries of `events_by_thread`. It stops
 * early once `*failed` is set. */
void write_process_events(const export_choice *choice, const trace_process *process,
                          OTF2_Archive *archive, definitions *known, uint64_t *events_by_thread,
                          const bool *failed);

#endif
