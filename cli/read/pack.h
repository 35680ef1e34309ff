/* A pack is a run as one compressed file that needs neither the program nor its source: a header,
 * a Zstandard frame with a checksum for each node file, one more for the index, and a trailer.
 * Everything is little-endian. Every later version of mpitap must read this version. */
#ifndef MPITAP_CLI_READ_PACK_H
#define MPITAP_CLI_READ_PACK_H

#include "cli/read/excerpt.h"

#define PACK_SUFFIX ".pack"
#define PACK_MAGIC "mpitapz\n"

enum { PACK_VERSION = 1, MOST_INDEX_BYTES = 1 << 28 };

typedef struct pack_header {
  char magic[8];
  uint64_t version;
} pack_header;

typedef struct pack_trailer {
  uint64_t index_offset;
  char magic[8];
} pack_trailer;

/* The index is made of 8-byte numbers and of texts that end with a NUL. It has the launch id, the
 * wall time of packing in nanoseconds, and then entries, each a number from here and its fields. */
typedef enum index_entry {
  ENTRY_NODE = 1, /* name, size, size of its frame. Frames follow each other in this order */
  ENTRY_SIGHTING, /* a process of the last node; 1 if it was seen alive, 0 if it was seen gone */
  ENTRY_MODULE,   /* path, size of the build id, 32 bytes with the id, file size, file date */
  /* code_frame, whose module counts the ENTRY_MODULEs; its frame_kind;
   * then place_flags, file or "", line, routine or "", position, label. */
  ENTRY_PLACE,
  ENTRY_EXCERPT, /* file, line, the first line shown, 1 if the file was edited, the lines */
  ENTRY_WARNING  /* text */
} index_entry;

enum place_flags {
  PLACE_THROUGH_CXX = 1 << 0,
  PLACE_INLINED = 1 << 1, /* the place where it was inlined follows, from its flags on */
  PLACE_CXX_OWN = 1 << 2,
  PLACE_ROUTINE_FILE = 1 << 3 /* the file of its routine follows the label */
};

/* Fills in a run that has only the path of a pack. False, with a message, if that cannot be read.
 * Nothing in the file is trusted: no name in it is ever opened or created. */
bool pack_open(run *source);

typedef struct pack_frame {
  uint64_t size, offset, packed_size;
} pack_frame;

typedef VECTOR(pack_frame) pack_frames;

/* A step of that: gives the run what an index holds, and adds the frames of its nodes, which lie
 * before `index_offset`. The excerpts point into `bytes`. False if those are no valid index. */
bool pack_read_index(run *source, const char *bytes, size_t size, uint64_t index_offset,
                     pack_frames *nodes);

#endif
