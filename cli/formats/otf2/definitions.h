/* The global definitions of an OTF2 archive. Include it only if HAVE_OTF2.
 *
 * OTF2 has no rank without a location, so the archive's world is the ranks that are exported, in
 * order, and its communicators are cut down to those. Locations are named by the true ranks. */
#ifndef MPITAP_CLI_FORMATS_OTF2_DEFINITIONS_H
#define MPITAP_CLI_FORMATS_OTF2_DEFINITIONS_H

#include <otf2/otf2.h>

#include "cli/formats/export.h"

typedef struct definitions definitions;

enum { ATTRIBUTE_SOURCE, ATTRIBUTE_FAILED_POLLS, PARAMETER_MARK = 0 };

definitions *definitions_start(const export_choice *choice, OTF2_GlobalDefWriter *writer);

/* These define what is new. */
OTF2_StringRef define_string(definitions *known, const char *text);
OTF2_RegionRef define_function(definitions *known, const trace_site *site);
OTF2_RegionRef define_region(definitions *known, uint32_t region);
OTF2_SourceCodeLocationRef define_source(definitions *known, const trace_site *site);

OTF2_LocationRef location_of(const definitions *known, const trace_thread *thread);
OTF2_CommRef communicator_of(const definitions *known, const trace_membership *membership);

/* The rank by which a member would address a world rank; OTF2_UNDEFINED_UINT32 if it has none. */
uint32_t peer_in_communicator(const definitions *known, const trace_membership *membership,
                              int world_rank);

/* Defines the locations, with the number of events of each, and the communicators. Frees `known`.
 */
void definitions_end(definitions *known, const uint64_t *events_by_thread);

#endif
