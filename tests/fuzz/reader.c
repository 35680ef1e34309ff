/* Gives the fuzzer's bytes to the reader as a run, and takes that through the analyses and formats.
 *
 * Node files are mostly zeros, which would waste the fuzzer's time. So in an input, PAGE_END stands
 * for the zeros up to the next block boundary, and NODE_END separates two files. The first byte
 * chooses the command, and whether the run is read as a live one or as one long dead.
 *
 * With PACKED in that byte the rest is a pack. Its checksums would hide its index from the fuzzer,
 * so the bytes after an INDEX_START are compressed here, and get their trailer. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "cli/analyse/profile.h"
#include "cli/formats/export.h"
#include "cli/formats/format.h"
#include "cli/formats/pack.h"
#include "cli/formats/report.h"
#include "cli/support/progress.h"
#include "cli/tables/report/tables.h"
#include "cli/tables/status.h"

#define PAGE_END "<page>"
#define NODE_END "<node>"
#define INDEX_START "<list>"

enum { MOST_NODES = 2, MARK_SIZE = sizeof PAGE_END - 1, PACKED = 0x80 };

static int files[MOST_NODES];

static int open_node(void *context, size_t index) {
  (void)context;
  return dup(files[index]);
}

static void close_storage(void *context) {
  for (size_t index = 0; index < ((run *)context)->node_names.count; index++) close(files[index]);
}

static int make_file(const uint8_t *bytes, const uint8_t *end) {
  int descriptor = memfd_create("node", 0);
  for (off_t size = 0; bytes < end;) {
    const uint8_t *mark = memmem(bytes, (size_t)(end - bytes), PAGE_END, MARK_SIZE);
    ssize_t written = pwrite(descriptor, bytes, (size_t)((mark ? mark : end) - bytes), size);
    if (written < 0) abort();
    if (!mark) break;
    size += written ? (written + BLOCK_ALIGNMENT - 1) / BLOCK_ALIGNMENT * BLOCK_ALIGNMENT
                    : BLOCK_ALIGNMENT;
    if (ftruncate(descriptor, size) != 0) abort();
    bytes = mark + MARK_SIZE;
  }
  return descriptor;
}

static run *make_run(const uint8_t *bytes, const uint8_t *end) {
  run *source = run_create("fuzzed", "fuzzed");
  source->storage = (run_storage){source, open_node, close_storage, NULL, NULL};
  source->frozen_ns = *bytes++ % 2 ? 1 : INT64_MAX;
  for (size_t index = 0; index < MOST_NODES; index++) {
    const uint8_t *mark = memmem(bytes, (size_t)(end - bytes), NODE_END, MARK_SIZE);
    files[index] = make_file(bytes, mark ? mark : end);
    *VECTOR_ADD(source->node_names) = format_text("%zu.node", index);
    if (!mark) break;
    bytes = mark + MARK_SIZE;
  }
  return source;
}

static void append(int descriptor, const void *bytes, size_t size) {
  if (write(descriptor, bytes, size) != (ssize_t)size) abort();
}

static void append_index(int descriptor, const uint8_t *bytes, size_t size) {
  pack_trailer trailer = {(uint64_t)lseek(descriptor, 0, SEEK_CUR), PACK_MAGIC};
  size_t room = ZSTD_compressBound(size);
  char *frame = allocate(room, 1);
  append(descriptor, frame, ZSTD_compress(frame, room, bytes, size, 1));
  append(descriptor, &trailer, sizeof trailer);
  free(frame);
}

/* NULL if the pack is refused. */
static run *make_pack(const uint8_t *bytes, const uint8_t *end) {
  const uint8_t *mark = memmem(bytes, (size_t)(end - bytes), INDEX_START, MARK_SIZE);
  int descriptor = memfd_create("pack", 0);
  append(descriptor, bytes, (size_t)((mark ? mark : end) - bytes));
  if (mark) append_index(descriptor, mark + MARK_SIZE, (size_t)(end - mark) - MARK_SIZE);
  char *path = format_text("/proc/self/fd/%d", descriptor);
  run *source = run_open(path);
  free(path);
  close(descriptor);
  return source;
}

static void print_in_each(FILE *out, const output_format *const *formats, document source,
                          bool no_source) {
  for (; *formats; formats++) {
    print_options options = {.all = true, .no_source = no_source};
    if ((*formats)->print) (*formats)->print(out, &source, &options);
    if ((*formats)->compose) free((*formats)->compose(&source, &options));
  }
}

static void show_status(FILE *out, run *source) {
  static const output_format *const formats[] = {STATUS_FORMATS(FORMAT_ADDRESS) NULL};
  job_status *status = status_build(source, NULL);
  if (status) print_in_each(out, formats, status_document(status), true);
  status_destroy(status);
}

static void show_profile(FILE *out, run *source) {
  static const output_format *const formats[] = {REPORT_FORMATS(FORMAT_ADDRESS) NULL};
  profile_options options = {.overview_rows = 4, .overview_columns = 16, .kept_calls = 8};
  profile *model = profile_build(source, &options);
  if (!model) return;
  print_summary(out, model);
  /* Only a pack holds its own source; a directory's would be read from wherever it says. */
  print_in_each(out, formats, report_document(model), !source->storage.excerpts);
  profile_destroy(model);
}

static void show_trace(FILE *out, run *source) {
  export_choice choice = {.line = timeline_open(source), .to = INT64_MAX};
  if (choice.line->processes.count > 0) {
    choice.bar = progress_begin("", 1);
    export_text(&choice, out);
#if HAVE_PROTOBUF_C
    export_perfetto(&choice, out);
#endif
    progress_end(choice.bar);
  }
  timeline_close(choice.line);
}

static void write_pack(FILE *out, run *source) { pack_write(source, false, out); }

static void (*const commands[])(FILE *out, run *source) = {show_status, show_profile, show_trace,
                                                           write_pack};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static FILE *out;
  if (!out) out = fopen("/dev/null", "w");
  if (size == 0) return 0;
  run *source =
      bytes[0] & PACKED ? make_pack(bytes + 1, bytes + size) : make_run(bytes, bytes + size);
  if (source) commands[bytes[0] / 2 % COUNT_OF(commands)](out, source);
  run_close(source);
  return 0;
}
