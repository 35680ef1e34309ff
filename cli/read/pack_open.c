/* Serves the node files of a pack. Each is uncompressed when it is asked for, into a temporary file
 * that has no name, so that nothing is left behind however the command ends. */
#include "cli/read/pack.h"
#include "cli/support/feature.h"
#include "cli/support/message.h"

#if HAVE_ZSTD

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#define DAMAGED_PACK "%s is damaged; copy or pack it again"

enum { CHUNK_BYTES = 1 << 16 };

/* A profile reads a node once, but a trace comes back for every block. So a node is kept from its
 * second use on, while descriptors are plentiful. */
typedef struct node_copy {
  bool used, kept;
  int descriptor;
} node_copy;

typedef struct open_pack {
  run *source;
  int descriptor;
  char *index_bytes;
  pack_frames nodes;
  node_copy *copies;
  pthread_mutex_t lock;
} open_pack;

typedef enum outcome { UNPACKED, DAMAGED, CANNOT_WRITE } outcome;

/* Stretches of zeros, as the recorder's spare space is, become holes if `sparse`. */
static bool put_chunk(FILE *out, const char *bytes, size_t size, bool sparse) {
  static const char zeros[CHUNK_BYTES];
  if (sparse && !memcmp(bytes, zeros, size)) return fseeko(out, (off_t)size, SEEK_CUR) == 0;
  return fwrite(bytes, 1, size, out) == size;
}

/* Uncompresses the one frame that `frame` describes, if it gives at most `frame->size` bytes. */
static outcome unpack(int descriptor, const pack_frame *frame, FILE *out, bool sparse) {
  ZSTD_DCtx *zstd = ZSTD_createDCtx();
  if (!zstd) out_of_memory();
  char packed[CHUNK_BYTES], plain[CHUNK_BYTES];
  ZSTD_inBuffer input = {packed, 0, 0};
  uint64_t taken = 0, given = 0;
  outcome result = UNPACKED;
  for (size_t pending = 1; pending > 0 && result == UNPACKED;) {
    if (input.pos == input.size) {
      uint64_t left = frame->packed_size - taken;
      input.size = read_at(descriptor, packed, left < CHUNK_BYTES ? left : CHUNK_BYTES,
                           frame->offset + taken);
      input.pos = 0;
      taken += input.size;
    }
    ZSTD_outBuffer output = {plain, sizeof plain, 0};
    pending = ZSTD_decompressStream(zstd, &output, &input);
    given += output.pos;
    bool starved = pending > 0 && input.size == 0 && output.pos == 0;
    if (ZSTD_isError(pending) || starved || given > frame->size)
      result = DAMAGED;
    else if (!put_chunk(out, plain, output.pos, sparse))
      result = CANNOT_WRITE;
  }
  int cause = errno;
  ZSTD_freeDCtx(zstd);
  errno = cause;
  return result;
}

/* ---- The run's storage ---- */

static const char *temporary_directory(void) {
  const char *directory = getenv("TMPDIR");
  return directory && *directory ? directory : "/tmp";
}

static FILE *open_nameless_file(void) {
  char *name = format_text("%s/mpitap.XXXXXX", temporary_directory());
  int descriptor = mkostemp(name, O_CLOEXEC);
  if (descriptor >= 0) unlink(name);
  free(name);
  return descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
}

static int unpack_node(open_pack *pack, size_t number) {
  const pack_frame *node = &pack->nodes.items[number];
  FILE *file = open_nameless_file();
  outcome result = file ? unpack(pack->descriptor, node, file, true) : CANNOT_WRITE;
  if (result == UNPACKED && (uint64_t)ftello(file) != node->size) result = DAMAGED;
  int descriptor = -1;
  if (result == UNPACKED && fflush(file) == 0 && ftruncate(fileno(file), (off_t)node->size) == 0)
    descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
  int cause = result == DAMAGED ? EBADMSG : errno;
  if (file) fclose(file);
  if (result == DAMAGED)
    run_warn(pack->source, DAMAGED_PACK, pack->source->path);
  else if (descriptor < 0)
    run_warn(pack->source, "cannot unpack into %s (%s); set TMPDIR to a directory with room",
             temporary_directory(), strerror(cause));
  errno = cause;
  return descriptor;
}

static bool descriptors_are_plentiful(int newest) {
  struct rlimit limit;
  return getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)newest < limit.rlim_cur / 4 * 3;
}

static int open_node(void *context, size_t number) {
  open_pack *pack = context;
  node_copy *copy = &pack->copies[number];
  pthread_mutex_lock(&pack->lock);
  node_copy found = *copy;
  copy->used = true;
  pthread_mutex_unlock(&pack->lock);
  if (found.kept) return fcntl(found.descriptor, F_DUPFD_CLOEXEC, 0);

  int descriptor = unpack_node(pack, number);
  if (descriptor < 0 || !found.used || !descriptors_are_plentiful(descriptor)) return descriptor;
  pthread_mutex_lock(&pack->lock);
  if (!copy->kept) copy->kept = (copy->descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) >= 0;
  pthread_mutex_unlock(&pack->lock);
  return descriptor;
}

static void close_pack(void *context) {
  open_pack *pack = context;
  for (size_t i = 0; pack->copies && i < pack->nodes.count; i++) {
    if (pack->copies[i].kept) close(pack->copies[i].descriptor);
  }
  close(pack->descriptor);
  table_destroy(pack->source->storage.sightings);
  table_destroy(pack->source->storage.excerpts);
  FREE_ALL(pack->nodes.items, pack->copies, pack->index_bytes, pack);
}

/* ---- Opening ---- */

/* Checks the header and the trailer, and says where the index is. */
static bool find_index(const char *path, int descriptor, pack_frame *frame) {
  pack_header header = {0};
  pack_trailer trailer = {0};
  struct stat status;
  bool plain = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  uint64_t size = plain ? (uint64_t)status.st_size : 0, end = size - sizeof trailer;
  if (plain) read_at(descriptor, &header, sizeof header, 0);
  if (size >= sizeof header + sizeof trailer) read_at(descriptor, &trailer, sizeof trailer, end);

  if (memcmp(header.magic, PACK_MAGIC, sizeof header.magic) != 0)
    message("%s is not a run; name a directory " RUN_DIRECTORY_PREFIX
            "ID, one that holds such, "
            "or a file from 'mpitap pack'",
            path);
  else if (size >= sizeof header && header.version != PACK_VERSION)
    message("%s is a pack of version %" PRIu64 ", but mpitap " MPITAP_VERSION
            " reads version %d; use a newer mpitap",
            path, header.version, PACK_VERSION);
  else if (memcmp(trailer.magic, PACK_MAGIC, sizeof trailer.magic) != 0)
    message("%s is cut short; copy or pack it again", path);
  else if (trailer.index_offset < sizeof header || trailer.index_offset > end)
    message(DAMAGED_PACK, path);
  else
    *frame = (pack_frame){MOST_INDEX_BYTES, trailer.index_offset, end - trailer.index_offset};
  return frame->offset > 0;
}

static bool read_index(open_pack *pack) {
  pack_frame frame = {0};
  if (!find_index(pack->source->path, pack->descriptor, &frame)) return false;
  text_builder bytes;
  outcome result = unpack(pack->descriptor, &frame, text_begin(&bytes), false);
  if (result == CANNOT_WRITE) out_of_memory();
  pack->index_bytes = text_end(&bytes);
  if (result == UNPACKED &&
      pack_read_index(pack->source, bytes.text, bytes.size, frame.offset, &pack->nodes))
    return true;
  message(DAMAGED_PACK, pack->source->path);
  return false;
}

bool pack_open(run *source) {
  /* Without O_NONBLOCK, a pipe by that name would hang the reader. */
  int descriptor = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    message("cannot read %s (%s)", source->path, strerror(errno));
    return false;
  }
  open_pack *pack = allocate(1, sizeof *pack);
  *pack = (open_pack){source, descriptor, .lock = PTHREAD_MUTEX_INITIALIZER};
  source->storage = (run_storage){pack, open_node, close_pack, table_create(sizeof(sighting)),
                                  table_create(sizeof(excerpt))};
  if (!read_index(pack)) return false;
  pack->copies = allocate(pack->nodes.count, sizeof *pack->copies);
  return true;
}

#else

bool pack_open(run *source) {
  message("%s is not a directory, so it can be a run only if it is packed", source->path);
  return feature_require(FEATURE_ZSTD);
}

#endif
