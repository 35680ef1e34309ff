#if HAVE_PROTOBUF_C
#include "cli/formats/perfetto/packets.h"

#include <string.h>

#include "cli/support/text.h"

enum { THE_SEQUENCE = 1 };

static void write_packet(packet_writer *writer, Perfetto__TracePacket *packet) {
  packet->has_trusted_packet_sequence_id = true;
  packet->trusted_packet_sequence_id = THE_SEQUENCE;
  Perfetto__Trace trace = PERFETTO__TRACE__INIT;
  trace.n_packet = 1;
  trace.packet = &packet;
  size_t size = perfetto__trace__get_packed_size(&trace);
  VECTOR_RESERVE(writer->buffer, size);
  perfetto__trace__pack(&trace, writer->buffer.items);
  writer->written += fwrite(writer->buffer.items, 1, size, writer->out);
}

packet_writer packets_start(FILE *out) {
  packet_writer writer = {.out = out};
  for (int kind = 0; kind < INTERNED_KINDS; kind++) writer.interned[kind] = table_create(0);
  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  packet.has_sequence_flags = true;
  packet.sequence_flags = PERFETTO__TRACE_PACKET__SEQUENCE_FLAGS__SEQ_INCREMENTAL_STATE_CLEARED;
  write_packet(&writer, &packet);
  return writer;
}

void packets_end(packet_writer *writer) {
  for (int kind = 0; kind < INTERNED_KINDS; kind++) table_destroy(writer->interned[kind]);
  free(writer->buffer.items);
}

static void write_interned(packet_writer *writer, interned_kind kind, uint64_t number,
                           const char *text) {
  Perfetto__InternedText entry = PERFETTO__INTERNED_TEXT__INIT, *entries = &entry;
  entry.has_iid = true;
  entry.iid = number;
  entry.name = text_as_utf8(text);
  Perfetto__InternedData data = PERFETTO__INTERNED_DATA__INIT;
  data.event_categories = data.event_names = &entries;
  data.debug_annotation_names = data.debug_annotation_string_values = &entries;
  data.n_event_categories = kind == INTERNED_CATEGORY;
  data.n_event_names = kind == INTERNED_NAME;
  data.n_debug_annotation_names = kind == INTERNED_KEY;
  data.n_debug_annotation_string_values = kind == INTERNED_VALUE;
  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  packet.interned_data = &data;
  write_packet(writer, &packet);
  free(entry.name);
}

uint64_t packets_intern(packet_writer *writer, interned_kind kind, const char *text) {
  uint32_t known = table_count(writer->interned[kind]);
  uint32_t index = table_intern(writer->interned[kind], text, strlen(text));
  if (index == known) write_interned(writer, kind, index + 1, text);
  return index + 1;
}

void packets_write_track(packet_writer *writer, uint64_t uuid, uint64_t parent, const char *name) {
  Perfetto__TrackDescriptor track = PERFETTO__TRACK_DESCRIPTOR__INIT;
  track.has_uuid = true;
  track.uuid = uuid;
  track.name = text_as_utf8(name);
  track.has_parent_uuid = track.has_sibling_order_rank = parent != 0;
  track.parent_uuid = parent;
  track.sibling_order_rank = (int32_t)uuid;
  track.has_child_ordering = parent == 0;
  track.child_ordering = PERFETTO__TRACK_DESCRIPTOR__CHILD_TRACKS_ORDERING__EXPLICIT;
  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  packet.track_descriptor = &track;
  write_packet(writer, &packet);
  free(track.name);
}

void packets_write_event(packet_writer *writer, uint64_t track, int64_t time,
                         Perfetto__TrackEvent__Type type, Perfetto__TrackEvent *event) {
  event->has_type = event->has_track_uuid = true;
  event->type = type;
  event->track_uuid = track;
  Perfetto__TracePacket packet = PERFETTO__TRACE_PACKET__INIT;
  packet.has_timestamp = true;
  packet.timestamp = (uint64_t)time;
  packet.track_event = event;
  packet.has_sequence_flags = type != PERFETTO__TRACK_EVENT__TYPE__TYPE_SLICE_END;
  packet.sequence_flags = PERFETTO__TRACE_PACKET__SEQUENCE_FLAGS__SEQ_NEEDS_INCREMENTAL_STATE;
  write_packet(writer, &packet);
}
#endif
