#include "cli/trace/lookup.h"

#include "cli/support/memory.h"

static void move_entry(void *context, void *entry) {
  lookup_link *link = entry;
  lookup_link **bucket = lookup_bucket(context, link->key);
  link->next = *bucket;
  *bucket = link;
}

void lookup_grow(lookup *entries) {
  lookup old = *entries;
  entries->bucket_count = old.bucket_count ? 2 * old.bucket_count : 8;
  entries->buckets = allocate(entries->bucket_count, sizeof *entries->buckets);
  lookup_each(&old, move_entry, entries);
  lookup_free(&old);
}

void lookup_each(lookup *entries, void (*visit)(void *context, void *entry), void *context) {
  for (size_t bucket = 0; bucket < entries->bucket_count; bucket++) {
    for (lookup_link *link = entries->buckets[bucket], *next; link; link = next) {
      next = link->next;
      visit(context, link);
    }
  }
}

void lookup_free(lookup *entries) {
  free((void *)entries->buckets);
  *entries = (lookup){0};
}
