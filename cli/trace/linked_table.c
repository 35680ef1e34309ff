#include "cli/trace/linked_table.h"

#include "cli/support/memory.h"

static void move_entry(void *context, void *entry) {
  table_link *link = entry;
  table_link **bucket = linked_bucket(context, link->key);
  link->next = *bucket;
  *bucket = link;
}

void linked_grow(linked_table *entries) {
  linked_table old = *entries;
  entries->bucket_count = old.bucket_count ? 2 * old.bucket_count : 8;
  entries->buckets = allocate(entries->bucket_count, sizeof *entries->buckets);
  linked_each(&old, move_entry, entries);
  linked_free(&old);
}

void linked_each(linked_table *entries, void (*visit)(void *context, void *entry), void *context) {
  for (size_t bucket = 0; bucket < entries->bucket_count; bucket++) {
    for (table_link *link = entries->buckets[bucket], *next; link; link = next) {
      next = link->next;
      visit(context, link);
    }
  }
}

void linked_free(linked_table *entries) {
  free((void *)entries->buckets);
  *entries = (linked_table){0};
}
