/* Reads the index of a pack, once it is uncompressed. It may hold any bytes. */
#ifndef MPITAP_CLI_READ_PACK_INDEX_H
#define MPITAP_CLI_READ_PACK_INDEX_H

#include "cli/read/run.h"
#include "cli/support/table.h"

typedef struct packed_node {
  uint64_t size, offset, packed_size;
} packed_node;

typedef struct sighting_key {
  uint64_t node, process;
} sighting_key;

typedef struct pack_index {
  VECTOR(packed_node) nodes; /* as the run's node_names; all lie before the index */
  table *sightings;          /* sighting_key -> sighting */
  table *excerpts;           /* excerpt_key -> excerpt, whose text is within the index's bytes */
} pack_index;

/* Makes a run with the index's names, places and warnings, but with no storage. NULL, with no
 * message, if the index is not valid. Either way, free `index`. */
run *pack_index_read(const char *path, const char *bytes, size_t size, uint64_t index_offset,
                     pack_index *index);
void pack_index_free(pack_index *index);

#endif
