#include "cli/formats/pack.h"
#include "cli/support/feature.h"

#if HAVE_ZSTD

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <zstd.h>

#include "cli/read/samples.h"
#include "cli/support/message.h"
#include "cli/support/progress.h"

enum { COMPRESSION_LEVEL = 3, CHUNK_BYTES = 1 << 17 };

typedef struct frame_key {
  code_frame frame;
  uint64_t kind;
} frame_key;

typedef struct packer {
  run *source;
  FILE *out, *index;
  uint64_t written;
  ZSTD_CCtx *zstd;
  hash_table *frames; /* every frame_key that a command may ask about */
} packer;

static void put_number(FILE *index, uint64_t number) { fwrite(&number, sizeof number, 1, index); }
static void put_text(FILE *index, const char *text) { fwrite(text, strlen(text) + 1, 1, index); }

/* Adds bytes to the Zstandard frame that is open, and with `last` ends it. */
static void compress(packer *pack, const void *bytes, size_t size, bool last) {
  char buffer[CHUNK_BYTES];
  ZSTD_inBuffer input = {bytes, size, 0};
  size_t pending;
  do {
    ZSTD_outBuffer output = {buffer, sizeof buffer, 0};
    pending =
        ZSTD_compressStream2(pack->zstd, &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(pending)) out_of_memory();
    fwrite(buffer, 1, output.pos, pack->out);
    pack->written += output.pos;
  } while (last ? pending > 0 : input.pos < input.size);
}

/* ---- Nodes ---- */

/* A live file is copied up to the length that it has now. False, with errno, on failure. */
static bool copy_node(packer *pack, int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return false;
  char buffer[CHUNK_BYTES];
  uint64_t start = pack->written;
  off_t copied = 0;
  for (ssize_t got = 1; got > 0 && copied < status.st_size; copied += got) {
    got = pread(descriptor, buffer, sizeof buffer, copied);
    if (got < 0) return false;
    compress(pack, buffer, (size_t)got, false);
  }
  compress(pack, NULL, 0, true);
  put_number(pack->index, (uint64_t)copied);
  put_number(pack->index, pack->written - start);
  return true;
}

static void note_frame(packer *pack, const process_view *process, code_frame frame,
                       frame_kind kind) {
  frame_key key = {process_frame(process, frame), kind};
  if (frame) table_intern(pack->frames, &key, sizeof key);
}

static void note_frames(packer *pack, const process_view *process) {
  note_frame(pack, process, process->record.off_by, FRAME_RETURN);
  VECTOR_EACH (note, process->notes) note_frame(pack, process, (*note)->frame, FRAME_RETURN);
  VECTOR_EACH (name, process->names) note_frame(pack, process, (*name)->routine, FRAME_ENTRY);
  for (size_t i = 0; process->sampler && i < LATEST_FRAMES; i++)
    note_frame(pack, process, process->sampler->latest[i], FRAME_SAMPLED);
  VECTOR_EACH (sample, process->samples) {
    for (size_t depth = 0; depth < sample_frame_count(*sample); depth++)
      note_frame(pack, process, (*sample)->frames[depth], FRAME_SAMPLED);
  }
  for (size_t step = 0; process->steps && step < SLOW_STEPS; step++) {
    for (size_t i = 0; i < STEP_SAMPLES; i++)
      note_frame(pack, process, process->steps->slowest[step].samples[i], FRAME_SAMPLED);
  }
  VECTOR_EACH (thread, process->threads) {
    VECTOR_EACH (site, thread->sites) {
      for (size_t depth = 0; depth < site_frame_count(*site); depth++)
        note_frame(pack, process, (*site)->frames[depth], FRAME_RETURN);
    }
  }
}

/* Whether a process that has not ended in good order still exists can be seen only here and now. */
static void put_sighting(FILE *index, const process_view *process) {
  if (process->record.state > PROCESS_RUNNING || !process->state_certain) return;
  put_number(index, ENTRY_SIGHTING);
  put_number(index, process->number);
  put_number(index, process->state == RANK_RUNNING);
}

static bool put_node(packer *pack, size_t number) {
  const char *name = pack->source->node_names.items[number];
  put_number(pack->index, ENTRY_NODE);
  put_text(pack->index, name);
  int descriptor = run_open_node_file(pack->source, number);
  if (descriptor < 0 || !copy_node(pack, descriptor)) {
    message("cannot read %s in %s (%s), so the run is not packed", name, pack->source->path,
            strerror(errno));
    if (descriptor >= 0) close(descriptor);
    return false;
  }
  /* Records are only ever added, so a view taken after the copy has every frame of the copy. */
  node_view *node = node_read(pack->source, number, descriptor);
  if (!node) return true;
  VECTOR_EACH (process, node->processes) {
    note_frames(pack, process);
    put_sighting(pack->index, process);
  }
  node_close(node);
  return true;
}

/* ---- Symbols and source ---- */

static void put_modules(packer *pack) {
  const module_record *module;
  for (uint32_t number = 0; (module = symbols_module(pack->source->symbols, number)); number++) {
    put_number(pack->index, ENTRY_MODULE);
    put_text(pack->index, module->path);
    put_number(pack->index, module->build_id_size);
    fwrite(module->build_id, sizeof module->build_id, 1, pack->index);
    put_number(pack->index, (uint64_t)module->file_size);
    put_number(pack->index, (uint64_t)module->file_modified_ns);
  }
}

static void put_place(FILE *index, const frame_key *key, const code_place *place) {
  put_number(index, ENTRY_PLACE);
  put_number(index, key->frame);
  put_number(index, key->kind);
  for (; place; place = place->inlined_at) {
    put_number(index, (place->through_cxx ? PLACE_THROUGH_CXX : 0) |
                          (place->inlined_at ? PLACE_INLINED : 0) |
                          (place->cxx_own ? PLACE_CXX_OWN : 0) |
                          (place->routine_file ? PLACE_ROUTINE_FILE : 0));
    put_text(index, place->file ? place->file : "");
    put_number(index, (uint64_t)place->line);
    put_text(index, place->routine ? place->routine : "");
    put_text(index, place->position);
    put_text(index, place->label);
    if (place->routine_file) put_text(index, place->routine_file);
  }
}

static void put_excerpt(packer *pack, hash_table *done, const code_place *place) {
  if (!place->file) return;
  char *key = excerpt_key(place->file, place->line);
  uint32_t count = table_count(done);
  bool is_new = table_intern(done, key, strlen(key)) == count;
  free(key);
  excerpt lines = is_new ? excerpt_around(pack->source, place) : (excerpt){0};
  if (!lines.text) return;
  put_number(pack->index, ENTRY_EXCERPT);
  put_text(pack->index, place->file);
  put_number(pack->index, (uint64_t)place->line);
  put_number(pack->index, (uint64_t)lines.first_line);
  put_number(pack->index, lines.edited);
  put_text(pack->index, lines.text);
  free(lines.text);
}

static void put_places(packer *pack, bool with_source) {
  hash_table *excerpts = table_create(0);
  for (uint32_t number = 0; number < table_count(pack->frames); number++) {
    const frame_key *key = table_key(pack->frames, number, NULL);
    symbols_resolve(pack->source->symbols, key->frame, key->kind);
  }
  symbols_tell_apart(pack->source->symbols);
  for (uint32_t number = 0; number < table_count(pack->frames); number++) {
    const frame_key *key = table_key(pack->frames, number, NULL);
    const code_place *place = symbols_resolve(pack->source->symbols, key->frame, key->kind);
    put_place(pack->index, key, place);
    if (with_source && key->kind == FRAME_RETURN) put_excerpt(pack, excerpts, place);
  }
  table_destroy(excerpts);
}

/* ---- The whole ---- */

static bool put_run(packer *pack, bool with_source) {
  run *source = pack->source;
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  put_text(pack->index, source->id);
  put_number(pack->index,
             (uint64_t)(source->frozen_ns ? source->frozen_ns
                                          : now.tv_sec * INT64_C(1000000000) + now.tv_nsec));
  progress *bar = progress_begin("packing", source->node_names.count);
  size_t packed = 0, earlier_warnings = source->warnings.count;
  while (packed < source->node_names.count && put_node(pack, packed)) {
    packed++;
    progress_advance(bar, 1);
  }
  progress_end(bar);
  if (packed < source->node_names.count) return false;

  /* What there is to say of the node files is left to their reader, which may know more. */
  size_t with_node_warnings = source->warnings.count;
  put_modules(pack);
  put_places(pack, with_source);
  for (size_t i = 0; i < source->warnings.count; i++) {
    if (i >= earlier_warnings && i < with_node_warnings) continue;
    put_number(pack->index, ENTRY_WARNING);
    put_text(pack->index, source->warnings.items[i]);
  }
  return true;
}

bool pack_write(run *source, bool with_source, FILE *out) {
  text_builder index;
  packer pack = {source,         out, text_begin(&index), sizeof(pack_header), ZSTD_createCCtx(),
                 table_create(0)};
  if (!pack.zstd) out_of_memory();
  ZSTD_CCtx_setParameter(pack.zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
  ZSTD_CCtx_setParameter(pack.zstd, ZSTD_c_checksumFlag, 1);
  fwrite(&(pack_header){PACK_MAGIC, PACK_VERSION}, sizeof(pack_header), 1, out);

  bool whole = put_run(&pack, with_source);
  char *bytes = text_end(&index);
  if (whole && index.size > MOST_INDEX_BYTES) {
    message(
        "the call sites of %s take more than the 256 MiB that a pack has for them; try "
        "--no-source",
        source->path);
    whole = false;
  }
  if (whole) {
    pack_trailer trailer = {pack.written, PACK_MAGIC};
    compress(&pack, bytes, index.size, true);
    fwrite(&trailer, sizeof trailer, 1, out);
  }
  free(bytes);
  table_destroy(pack.frames);
  ZSTD_freeCCtx(pack.zstd);
  return whole;
}

#endif
