#include "core/profile/region_tree.h"

#include <string.h>

#include "core/base/clock.h"

enum { MOST_REGIONS = 1 << 16 };

static region *add_region(region_tree *tree, region *parent, timer *which) {
  region *made = store_keep(sizeof *made);
  region_record *record = made ? store_record(tree->records, RECORD_REGION, sizeof *record) : NULL;
  if (!record) return NULL;
  record->id = tree->count++;
  record->parent = parent ? parent->id : NO_ID;
  record->name = which->id;
  store_publish(tree->records);
  *made = (region){.parent = parent, .timer = which, .record = record, .id = record->id};
  timer_kind kind = PEEK(which->kind);
  made->name = kind == TIMER_NAMED || kind == TIMER_ADOPTED ? which->text : NULL;
  const char *step = config_text(SETTING_STEP);
  made->is_step = *step && timer_has_text(which, step, strlen(step));
  return made;
}

bool region_tree_prepare(region_tree *tree, arena *records) {
  tree->records = records;
  tree->current = add_region(tree, NULL, &no_timer);
  if (!tree->current) return false;
  tree->record = tree->current->record;
  for (int slot = 0; slot < CACHE_SLOTS; slot++) tree->cache[slot] = tree->current;
  return true;
}

region *region_child(region_tree *tree, timer *which) {
  uint64_t key = (uint64_t)tree->current->id << 32 | which->id;
  region *child = map_get(&tree->children, key);
  if (!child) {
    STORE_LOCKED;
    tree->overflowed = tree->count >= MOST_REGIONS || store_is_full();
    if (tree->overflowed) store_mark_loss(LOST_TO_QUOTA, 0);
    child = tree->overflowed ? NULL : add_region(tree, tree->current, which);
    if (!child) return NULL;
    if (!map_put(&tree->children, key, child)) store_mark_loss(LOST_MEMORY, 0);
  }
  return *region_cache_slot(tree, which) = child;
}

region *region_open_with_text(const region_tree *tree, const char *text, size_t length) {
  region *guess = NULL;
  for (region *open = tree->current; open; open = open->parent) {
    if (!timer_has_text(open->timer, text, length)) continue;
    if (PEEK(open->timer->kind) != TIMER_GUESSED) return open;
    guess = open;
  }
  return guess;
}

uint64_t region_tree_total(const region_tree *tree, const timer *which) {
  STORE_LOCKED;
  uint64_t total = 0, clock = process_clock(clock_ticks());
  record_walk regions = {.type = RECORD_REGION, .thread = tree->records->thread};
  for (const region_record *each; (each = store_next_record(&regions));) {
    if (each->name == which->id)
      total += each->ticks + (each->opened ? ticks_between(each->opened, clock) : 0);
  }
  return total;
}
