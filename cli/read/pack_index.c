/* Reads the index of a pack, once it is uncompressed. It may hold any bytes. */
#include <limits.h>
#include <string.h>

#include "cli/read/pack.h"

enum { MOST_INLINED = 1024 };

/* After a failure it gives zeros and empty texts, so a caller checks once, when it has its fields.
 */
typedef struct cursor {
  const char *next, *end;
  bool failed;
} cursor;

typedef struct index_reader {
  cursor in;
  run *target;
  pack_frames *nodes;
  uint64_t next_offset, index_offset;
  uint32_t modules;
} index_reader;

static void take_bytes(cursor *in, void *bytes, size_t size) {
  in->failed |= (size_t)(in->end - in->next) < size;
  if (in->failed) return;
  memcpy(bytes, in->next, size);
  in->next += size;
}

static uint64_t take_number(cursor *in, uint64_t most) {
  uint64_t number = 0;
  take_bytes(in, &number, sizeof number);
  in->failed |= number > most;
  return in->failed ? 0 : number;
}

static const char *take_text(cursor *in) {
  const char *text = in->next, *end = memchr(text, '\0', (size_t)(in->end - text));
  in->failed |= !end;
  if (in->failed) return "";
  in->next = end + 1;
  return text;
}

static const char *take_text_or_null(cursor *in) {
  const char *text = take_text(in);
  return *text ? text : NULL;
}

static void read_node(index_reader *reader) {
  *VECTOR_ADD(reader->target->node_names) = copy_text(take_text(&reader->in));
  pack_frame *node = VECTOR_ADD(*reader->nodes);
  node->size = take_number(&reader->in, INT64_MAX);
  node->offset = reader->next_offset;
  node->packed_size = take_number(&reader->in, reader->index_offset - node->offset);
  reader->next_offset += node->packed_size;
  reader->in.failed |= node->packed_size == 0;
}

static void read_sighting(index_reader *reader) {
  uint64_t key[] = {reader->nodes->count - 1, take_number(&reader->in, UINT32_MAX)};
  sighting *seen = table_at(reader->target->storage.sightings, key, sizeof key);
  *seen = take_number(&reader->in, 1) ? SEEN_ALIVE : SEEN_GONE;
}

/* The run has no other modules yet, so they get the numbers that the places use. */
static void read_module(index_reader *reader) {
  cursor *in = &reader->in;
  const char *path = take_text(in);
  module_record *module = allocate(1, sizeof *module + strlen(path) + 1);
  memcpy(module->path, path, strlen(path) + 1);
  module->build_id_size = (uint32_t)take_number(in, sizeof module->build_id);
  take_bytes(in, module->build_id, sizeof module->build_id);
  module->file_size = (int64_t)take_number(in, UINT64_MAX);
  module->file_modified_ns = (int64_t)take_number(in, UINT64_MAX);
  in->failed |= symbols_add_module(reader->target->symbols, module) != reader->modules++;
  free(module);
}

static void read_place(index_reader *reader) {
  cursor *in = &reader->in;
  code_frame frame = take_number(in, UINT64_MAX);
  frame_kind kind = (frame_kind)take_number(in, FRAME_SAMPLED);
  VECTOR(code_place) chain = {0};
  uint64_t flags;
  do {
    flags = take_number(in, PLACE_THROUGH_CXX | PLACE_INLINED | PLACE_CXX_OWN | PLACE_ROUTINE_FILE);
    code_place *place = VECTOR_ADD(chain);
    place->through_cxx = flags & PLACE_THROUGH_CXX;
    place->cxx_own = flags & PLACE_CXX_OWN;
    place->file = take_text_or_null(in);
    place->line = (int)take_number(in, INT_MAX);
    place->routine = take_text_or_null(in);
    place->position = take_text(in);
    place->label = take_text(in);
    if (flags & PLACE_ROUTINE_FILE) place->routine_file = take_text(in);
    in->failed |= !place->file != !place->line || chain.count > MOST_INLINED;
  } while ((flags & PLACE_INLINED) && !in->failed);
  for (size_t i = 1; i < chain.count; i++) chain.items[i - 1].inlined_at = &chain.items[i];
  symbols_define(reader->target->symbols, frame, kind, chain.items);
  free(chain.items);
}

static void read_excerpt(index_reader *reader) {
  cursor *in = &reader->in;
  const char *file = take_text(in);
  char *key = excerpt_key(file, (int)take_number(in, INT_MAX));
  excerpt *lines = table_at(reader->target->storage.excerpts, key, strlen(key));
  lines->first_line = (int)take_number(in, INT_MAX);
  lines->edited = take_number(in, 1);
  lines->text = (char *)take_text(in);
  free(key);
}

static void read_entry(index_reader *reader) {
  switch (take_number(&reader->in, UINT64_MAX)) {
    case ENTRY_NODE: read_node(reader); break;
    case ENTRY_SIGHTING: read_sighting(reader); break;
    case ENTRY_MODULE: read_module(reader); break;
    case ENTRY_PLACE: read_place(reader); break;
    case ENTRY_EXCERPT: read_excerpt(reader); break;
    case ENTRY_WARNING: run_warn(reader->target, "%s", take_text(&reader->in)); break;
    default: reader->in.failed = true;
  }
}

bool pack_read_index(run *source, const char *bytes, size_t size, uint64_t index_offset,
                     pack_frames *nodes) {
  index_reader reader = {{bytes, bytes + size, false}, source,       nodes,
                         sizeof(pack_header),          index_offset, 0};
  free(source->id);
  source->id = copy_text(take_text(&reader.in));
  source->frozen_ns = (int64_t)take_number(&reader.in, INT64_MAX);
  while (!reader.in.failed && reader.in.next < reader.in.end) read_entry(&reader);
  return !reader.in.failed && reader.next_offset == index_offset;
}
