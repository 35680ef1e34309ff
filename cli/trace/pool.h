/* Recycles items of one size. A trace makes and drops several for each call, and has few at a time.
 * A pool starts as all zero but for its `size`. */
#ifndef MPITAP_CLI_TRACE_POOL_H
#define MPITAP_CLI_TRACE_POOL_H

#include "cli/support/memory.h"

typedef struct pool {
  size_t size;
  VECTOR(void *) spare;
} pool;

/* The item is zero if it is new, and otherwise as it was given back. */
static inline void *pool_take(pool *items) {
  return items->spare.count ? items->spare.items[--items->spare.count] : allocate(1, items->size);
}

static inline void pool_give(pool *items, void *item) { *VECTOR_ADD(items->spare) = item; }

/* Frees the items that were given back. */
static inline void pool_free(pool *items) {
  VECTOR_EACH (item, items->spare) free(*item);
  free((void *)items->spare.items);
}

#endif
