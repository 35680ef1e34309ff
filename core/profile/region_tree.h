/* A thread's tree of regions. A region is one timer reached by one path; the open ones are the
 * current region and its ancestors. */
#ifndef MPITAP_CORE_PROFILE_REGION_TREE_H
#define MPITAP_CORE_PROFILE_REGION_TREE_H

#include "core/base/map.h"
#include "core/profile/timers.h"

typedef struct region {
  struct region *parent;
  timer *timer; /* no_timer at the root */
  region_record *record;
  const char *name; /* its timer's, if that was named from the start; "" at the root; else null */
  uint32_t id;
  uint32_t reentries;
  bool traced;  /* its opening is in the trace */
  bool is_step; /* each pass is a time step */
} region;

typedef struct region_tree {
  region *current;
  region_record *record;      /* the current region's */
  region *cache[CACHE_SLOTS]; /* no slot is null */
  map children;
  uint32_t count;
  bool overflowed;
  arena *records;
} region_tree;

bool region_tree_prepare(region_tree *tree, arena *records);

INLINE region **region_cache_slot(region_tree *tree, const timer *which) {
  return &tree->cache[(tree->current->id * 37 + which->id) % CACHE_SLOTS];
}

/* Finds or makes a child of the current region, and caches it. Null if the tree is full. */
region *region_child(region_tree *tree, timer *which);

/* The innermost open region with this name, or null. Among mere guesses it is the outermost, since
 * a stale name can only follow the real one. */
region *region_open_with_text(const region_tree *tree, const char *text, size_t length);

/* The timer's ticks on this thread, with any open pass. */
uint64_t region_tree_total(const region_tree *tree, const timer *which);

#endif
