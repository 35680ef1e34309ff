/* Writes the packets of a Perfetto trace through protobuf-c. Include it only if HAVE_PROTOBUF_C. */
#ifndef MPITAP_CLI_FORMATS_PERFETTO_PACKETS_H
#define MPITAP_CLI_FORMATS_PERFETTO_PACKETS_H

#include <stdbool.h>
#include <stdio.h>

#include "cli/formats/perfetto/perfetto.pb-c.h"
#include "cli/support/hash_table.h"
#include "cli/support/memory.h"

/* Each kind of text that Perfetto interns has numbers of its own. */
typedef enum interned_kind {
  INTERNED_CATEGORY,
  INTERNED_NAME,
  INTERNED_KEY,
  INTERNED_VALUE,
  INTERNED_KINDS
} interned_kind;

typedef struct packet_writer {
  FILE *out;
  uint64_t written;
  VECTOR(uint8_t) buffer;
  hash_table *interned[INTERNED_KINDS];
} packet_writer;

packet_writer packets_start(FILE *out);
void packets_end(packet_writer *writer);

/* The number for a text, which may be any bytes. The first time, a packet defines it. */
uint64_t packets_intern(packet_writer *writer, interned_kind kind, const char *text);

/* `parent` is 0 for none. Tracks show in the order of their `uuid`. */
void packets_write_track(packet_writer *writer, uint64_t uuid, uint64_t parent, const char *name);

void packets_write_event(packet_writer *writer, uint64_t track, int64_t time,
                         Perfetto__TrackEvent__Type type, Perfetto__TrackEvent *event);

#endif
