/* The memory that this process records into, and its way to the node file.
 *
 * Blocks start as private memory. Once the store is attached they are either mappings of the file
 * (instant mode) or are copied to it by each flush (buffered mode). A block that finds no room in
 * the file stays private, so the program carries on and only the record is partial. */
#ifndef MPITAP_CORE_STORE_STORE_H
#define MPITAP_CORE_STORE_STORE_H

#include <stdbool.h>
#include <stddef.h>

#include "core/base/compiler.h"
#include "core/base/format.h"
#include "core/base/launch_id.h"
#include "core/base/settings.h"

/* One lock, which a thread may take again, guards all that is made rarely. Its holder must not
 * flush, nor ask the dynamic loader for a symbol. */
void store_lock(void);
void store_unlock(const int *unused);
bool store_is_held(void); /* by this thread, which may also be flushing */
#define STORE_LOCKED \
  KEEP_ERRNO;        \
  __attribute__((cleanup(store_unlock), unused)) const int store_locked = (store_lock(), 0)

/* Where one owner's records, or its trace, are appended. */
typedef struct arena {
  uint32_t thread; /* NO_ID for the process */
  uint32_t blocks;
  block_header *block;
} arena;

extern HIDDEN arena process_arena;

/* A zeroed record with its header set, or null. Fill it in and publish it within one hold of the
 * lock, before asking the same arena for another. The first of all must be the process's. */
void *store_record(arena *owner, record_type type, size_t size);
void store_publish(arena *owner);

/* A walk over the records of a type (0 for all), of one thread or of EVERY_THREAD, in no order. */
typedef struct record_walk {
  uint32_t type, thread;
  const struct block *block; /* null at the start */
  size_t offset;
} record_walk;
#define EVERY_THREAD (NO_ID - 1)

/* Null at the end. Hold the lock for the whole walk. */
void *store_next_record(record_walk *walk);

/* Whether the tables are at their limit, so that detail should be left out. Marks the loss. */
bool store_is_full(void);

/* Replaces the arena's trace block with an empty one of about `size` bytes. Null if there is no
 * room. A size of 0 only releases the old one. To `overwrite`, it takes the place in the file of
 * the process's oldest full trace block, which must be of that size. */
block_header *store_next_trace_block(arena *owner, size_t size, bool overwrite);

/* Opens the node file and moves what exists into it. Blocks of threads other than `thread` cannot
 * be remapped under their feet, and are buffered in either mode. */
void store_attach(const char *output, const launch *found, write_mode mode, uint32_t thread);

/* About how many bytes of memory the records and the trace take up. */
size_t store_memory(void);

/* The run directory, or null if there is none. */
const char *store_directory(void);
bool store_is_buffered(void);
void store_seal(const launch *found);

typedef enum flush_depth {
  FLUSH_UNMAPPED, /* only the buffered blocks of an instant store */
  FLUSH_VISIBLE,  /* far enough for other nodes to read */
  FLUSH_DURABLE,  /* to the disk */
  FLUSH_LAST      /* as FLUSH_VISIBLE, also from a signal handler that will not return */
} flush_depth;

void store_flush(flush_depth depth);

/* Marks the record as partial, and warns of the first loss. */
void store_mark_loss(uint32_t loss, int error);

/* Both give zeroed memory, or mark the loss and give null. The first is calloc. What the second
 * gives is never freed, and a signal handler may ask for it. */
void *store_allocate(size_t size);
void *store_keep(size_t size);

#endif
