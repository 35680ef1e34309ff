#include "core/store/store.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/base/course_format.h"
#include "core/base/map.h"
#include "core/base/message.h"
#include "core/store/node_file.h"

enum {
  FIRST_BLOCK_SIZE = 8 << 10,
  LARGEST_BLOCK_SIZE = 256 << 10,
  KEPT_CHUNK_SIZE = 64 << 10,
  RECORD_QUOTA = 64 << 20,
  /* A run of polls changes the end of a trace in place, so a flush writes this much again. */
  TRACE_TAIL = 1024,
  POPULATE_WRITE = 23 /* MADV_POPULATE_WRITE, which older headers lack and older kernels refuse */
};

typedef struct block {
  struct block *older;
  block_header *header;
  off_t offset; /* 0 if it has no place in the file */
  bool mapped;
  uint32_t snapshot, written; /* `used` as of this flush, and of the last */
  uint64_t written_hash;
} block;

arena process_arena = {.thread = NO_ID};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Taken before `lock`. Only its holder may remove a block. */
static pthread_mutex_t flush_lock = PTHREAD_MUTEX_INITIALIZER;
static block *record_blocks, *trace_blocks, *spare_block;
/* The full trace blocks of all threads, if they may be overwritten. Here `older` leads to the next
 * newer one. */
static block *oldest_full, **after_newest_full = &oldest_full;
static process_record *own_record;
static size_t record_bytes;
static node_file file;
static bool buffered, file_failed, has_unmapped;

static THREAD_LOCAL unsigned holds;
static THREAD_LOCAL bool flushing;

void store_lock(void) {
  if (holds++ == 0) pthread_mutex_lock(&lock);
}

bool store_is_held(void) { return holds > 0 || flushing; }

void store_unlock(const int *unused) {
  (void)unused;
  if (holds == 1) pthread_mutex_unlock(&lock);
  holds--;
}

static void warn_of_loss(uint32_t loss, int error) {
  if (loss == LOST_MEMORY) {
    say_once("loss", "out of memory; the program carries on, but its record is partial");
  } else if (!file.is_open) {
    say_once(
        "loss",
        "cannot write %s (%s), so nothing is recorded; set MPITAP_OUTPUT to a writable directory",
        file.directory, strerror(error));
  } else if (error == ENOENT) {
    say_once("loss",
             "%s was deleted during the run; the program carries on, but its record is lost",
             file.directory);
  } else {
    say_once("loss",
             "cannot write %s (%s), so the record is partial; make room, or set MPITAP_OUTPUT to "
             "another directory",
             file.directory, strerror(error));
  }
}

void store_mark_loss(uint32_t loss, int error) {
  STORE_LOCKED;
  static bool warned;
  if (own_record) own_record->losses |= loss;
  if (own_record && error && !own_record->lost_errno) own_record->lost_errno = error;
  if (warned || !(loss & (LOST_MEMORY | LOST_FILE_SPACE))) return;
  warned = true;
  warn_of_loss(loss, error);
}

void *store_allocate(size_t size) {
  KEEP_ERRNO;
  void *memory = calloc(1, size);
  if (!memory) store_mark_loss(LOST_MEMORY, 0);
  return memory;
}

void *store_keep(size_t size) {
  STORE_LOCKED;
  static char *next;
  static size_t left;
  size = (size + 15) & ~(size_t)15;
  if (size > left) {
    next = pages_allocate(size + KEPT_CHUNK_SIZE);
    left = next ? size + KEPT_CHUNK_SIZE : 0;
  }
  if (!next) {
    store_mark_loss(LOST_MEMORY, 0);
    return NULL;
  }
  left -= size;
  return (next += size) - size;
}

bool store_is_full(void) {
  STORE_LOCKED;
  if (record_bytes < RECORD_QUOTA) return false;
  store_mark_loss(LOST_TO_QUOTA, 0);
  return true;
}

/* After one failure no block is placed, so that what the file holds has no gaps. */
static void place(block *piece, bool may_map) {
  if (!file.is_open || file_failed) return;
  block_header *header = piece->header;
  size_t size = header->size;
  off_t offset = piece->offset;
  piece->offset = 0;
  header->process = file.process;
  int error = offset ? node_file_check(&file) : node_file_claim(&file, size, &offset);
  if (!error)
    error = node_file_write(&file, header + 1, header->used, offset + (off_t)sizeof *header);
  if (!error) error = node_file_write(&file, header, sizeof *header, offset);
  if (error) {
    file_failed = true;
    store_mark_loss(LOST_FILE_SPACE, error);
    return;
  }
  piece->offset = offset;
  piece->mapped = may_map && !buffered &&
                  mmap(header, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
                       file.descriptor, offset) != MAP_FAILED;
  if (!piece->mapped && !buffered) POKE(has_unmapped, true);
}

/* `offset` is that of a block to overwrite, or 0. */
static block *add_block(block **list, arena *owner, block_kind kind, size_t size, off_t offset) {
  size_t page = (size_t)getpagesize();
  size = (size + page - 1) / page * page;
  block *piece = spare_block ? spare_block : store_keep(sizeof *piece);
  spare_block = NULL;
  if (piece) *piece = (block){.header = pages_allocate(size), .offset = file_failed ? 0 : offset};
  if (!piece || !piece->header) {
    store_mark_loss(LOST_MEMORY, 0);
    return NULL;
  }
  *piece->header = (block_header){.magic = BLOCK_MAGIC,
                                  .kind = kind,
                                  .size = (uint32_t)size,
                                  .thread = owner->thread,
                                  .sequence = owner->blocks++};
  place(piece, true);
  piece->older = *list;
  PUBLISH(*list, piece);
  owner->block = piece->header;
  return piece;
}

static record_header *next_record(const arena *owner) {
  return (record_header *)((char *)(owner->block + 1) + owner->block->used);
}

void *store_record(arena *owner, record_type type, size_t size) {
  size = (size + 7) & ~(size_t)7;
  const block_header *last = owner->block;
  if (!last || sizeof *last + last->used + size > last->size) {
    uint32_t doublings = owner->blocks / 3; /* slowly, as the last block is half empty */
    size_t wanted = (size_t)FIRST_BLOCK_SIZE << (doublings < 8 ? doublings : 8);
    if (type == RECORD_PROCESS) wanted += COURSE_ROOM;
    if (wanted > LARGEST_BLOCK_SIZE) wanted = LARGEST_BLOCK_SIZE;
    if (wanted < sizeof *last + size) wanted = sizeof *last + size;
    if (size > RECORD_QUOTA || !add_block(&record_blocks, owner, BLOCK_RECORDS, wanted, 0))
      return NULL;
  }
  record_header *record = next_record(owner);
  memset(record, 0, size); /* a signal handler that exits may find half a record here */
  *record = (record_header){type, (uint32_t)size};
  if (type == RECORD_PROCESS) own_record = (process_record *)record;
  record_bytes += size;
  return record;
}

void store_publish(arena *owner) {
  PUBLISH(owner->block->used, owner->block->used + next_record(owner)->size);
}

void *store_next_record(record_walk *walk) {
  if (!walk->block) walk->block = record_blocks;
  for (; walk->block; walk->block = walk->block->older, walk->offset = 0) {
    block_header *header = walk->block->header;
    if (walk->thread != EVERY_THREAD && header->thread != walk->thread) continue;
    while (walk->offset < header->used) {
      record_header *record = (record_header *)((char *)(header + 1) + walk->offset);
      walk->offset += record->size;
      if (record->type == walk->type || !walk->type) return record;
    }
  }
  return NULL;
}

static void place_oldest_first(block *piece, uint32_t thread) {
  if (!piece) return;
  place_oldest_first(piece->older, thread);
  place(piece, piece->header->thread == NO_ID || piece->header->thread == thread);
}

void store_attach(const char *output, const launch *found, write_mode mode, uint32_t thread) {
  STORE_LOCKED;
  int error = node_file_open(&file, output, found);
  if (error) {
    store_mark_loss(LOST_FILE_SPACE, error);
    return;
  }
  if (!file.header && mode == WRITE_INSTANT)
    say_once(
        "write",
        "the file system of %s refuses shared mappings, so the run is written in buffered mode",
        file.directory);
  buffered = !file.header || mode == WRITE_BUFFERED || (mode == WRITE_AUTO && file.on_network);
  if (buffered && own_record) own_record->flags |= PROCESS_BUFFERED;
  place_oldest_first(record_blocks, thread);
}

size_t store_memory(void) {
  STORE_LOCKED;
  size_t bytes = record_bytes;
  for (const block *piece = trace_blocks; piece; piece = piece->older) bytes += piece->header->size;
  return bytes;
}

const char *store_directory(void) { return file.is_open ? file.directory : NULL; }

bool store_is_buffered(void) { return buffered; }

void store_seal(const launch *found) {
  if (file.is_open) node_file_seal(&file, found);
}

/* Copies a block whose owner goes on writing to it. Each word is whole, and the open call is taken
 * the way that thread_record asks. */
__attribute__((no_sanitize("thread"))) static void copy_live(uint64_t *copy, const block *piece,
                                                             size_t from) {
  const volatile uint64_t *live = (const volatile uint64_t *)(piece->header + 1);
  for (size_t word = from / 8; word < (piece->snapshot + 7) / 8; word++)
    copy[word - from / 8] = live[word];
  if (piece->header->kind != BLOCK_RECORDS || piece->snapshot == 0 ||
      ((const record_header *)copy)->type != RECORD_THREAD)
    return;
  const size_t entered = offsetof(thread_record, entered_at) / 8;
  do {
    for (size_t word = 0; word < sizeof(thread_record) / 8; word++)
      copy[word] = ACQUIRE(live[word]);
  } while (copy[entered] != live[entered]);
}

static int write_block(block *piece) {
  if (!piece->offset || piece->mapped) return 0;
  const block_header *live = piece->header;
  block_header header = {live->magic,  live->kind,     live->size,     live->process,
                         live->thread, live->sequence, piece->snapshot};
  size_t from = 0;
  if (header.kind == BLOCK_TRACE && piece->written > TRACE_TAIL)
    from = (piece->written - TRACE_TAIL) & ~(size_t)7;
  size_t size = header.used - from;
  /* Without memory the file must still learn of that loss, and of how the process ended. */
  static uint64_t spare[LARGEST_BLOCK_SIZE / 8]; /* under flush_lock */
  uint64_t *copy = size + 8 <= sizeof spare ? spare : pages_allocate(size + 8);
  if (!copy) return ENOMEM;
  copy_live(copy, piece, from);
  /* A long piece of trace is certainly new, and not worth hashing. */
  uint64_t hash = from + TRACE_TAIL + 8 < header.used && header.kind == BLOCK_TRACE
                      ? piece->written_hash + 1
                      : hash_bytes(header.used, copy, size);
  int error = 0;
  if (hash != piece->written_hash) {
    error = node_file_write(&file, copy, size, piece->offset + (off_t)(sizeof header + from));
    if (!error) error = node_file_write(&file, &header, sizeof header, piece->offset);
  }
  if (!error) {
    piece->written = header.used;
    piece->written_hash = hash;
  }
  if (copy != spare) munmap(copy, size + 8);
  return error;
}

/* A trace names sites and regions, so it is measured before the records and written after them. */
static int write_blocks(void) {
  block *lists[2];
  {
    STORE_LOCKED;
    lists[0] = record_blocks;
    lists[1] = trace_blocks;
    for (int list = 1; list >= 0; list--) {
      for (block *piece = lists[list]; piece; piece = piece->older)
        piece->snapshot = ACQUIRE(piece->header->used);
    }
  }
  int error = node_file_check(&file);
  for (int list = 0; list < 2; list++) {
    for (block *piece = lists[list]; piece && !error; piece = piece->older)
      error = write_block(piece);
  }
  return error;
}

/* A signal handler may have interrupted this very thread with a lock held. It cannot know, so it
 * waits only as long as another thread's flush should take. */
static void begin_flush(void) {
  bool interrupted = store_is_held();
  flushing = true;
  if (interrupted) {
    pthread_mutex_timedlock(&flush_lock, &(struct timespec){.tv_sec = time(NULL) + 2});
  } else {
    pthread_mutex_lock(&flush_lock);
  }
}

static void end_flush(void) {
  pthread_mutex_unlock(&flush_lock);
  flushing = false;
}

void store_flush(flush_depth depth) {
  KEEP_ERRNO;
  if (!file.is_open || (depth == FLUSH_UNMAPPED && !PEEK(has_unmapped))) return;
  if (depth != FLUSH_LAST && store_is_held()) return;
  begin_flush();
  int error = write_blocks();
  end_flush();
  bool sync = depth == FLUSH_DURABLE || (depth != FLUSH_UNMAPPED && file.on_network);
  if (!error && sync && fdatasync(PEEK(file.descriptor)) != 0 && errno != EINVAL && errno != EBADF)
    error = errno;
  if (error) store_mark_loss(LOST_FILE_SPACE, error);
}

static int release_trace_block(arena *owner) {
  block_header *header = owner->block;
  begin_flush();
  int error = buffered || PEEK(has_unmapped) ? write_blocks() : 0;
  {
    STORE_LOCKED;
    block **link = &trace_blocks;
    while ((*link)->header != header) link = &(*link)->older;
    block *full = *link;
    *link = full->older;
    full->older = NULL;
    if (own_record->flags & PROCESS_KEEPS_LAST) {
      *after_newest_full = full;
      after_newest_full = &full->older;
    } else {
      spare_block = full;
    }
  }
  end_flush();
  munmap(header, header->size);
  owner->block = NULL;
  return error;
}

/* Gives its offset, or 0 if every block is some thread's newest. */
static off_t take_oldest_full(void) {
  if (!oldest_full) return 0;
  spare_block = oldest_full;
  oldest_full = spare_block->older;
  if (!oldest_full) after_newest_full = &oldest_full;
  return spare_block->offset;
}

block_header *store_next_trace_block(arena *owner, size_t size, bool overwrite) {
  KEEP_ERRNO;
  int error = owner->block ? release_trace_block(owner) : 0;
  if (error) store_mark_loss(LOST_FILE_SPACE, error);
  if (error || size == 0) return NULL;
  {
    STORE_LOCKED;
    off_t offset = overwrite ? take_oldest_full() : 0;
    if (overwrite && !offset) {
      store_mark_loss(LOST_TRACE_END, 0);
      return NULL;
    }
    const block *piece = add_block(&trace_blocks, owner, BLOCK_TRACE, size, offset);
    if (!piece || !piece->offset) return NULL;
  }
  /* One call is cheaper than a fault for each page, and its time shows as mpitap's own. */
  madvise(owner->block, owner->block->size, POPULATE_WRITE);
  return owner->block;
}
