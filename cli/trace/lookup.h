/* A hash table for things that come and go: each holds its own `lookup_link`, as its first member.
 * It starts as all zero, and owns none of them. */
#ifndef MPITAP_CLI_TRACE_LOOKUP_H
#define MPITAP_CLI_TRACE_LOOKUP_H

#include <stddef.h>
#include <stdint.h>

typedef struct lookup_key {
  uint64_t high, low;
} lookup_key;

typedef struct lookup_link {
  lookup_key key;
  struct lookup_link *next;
} lookup_link;

typedef struct lookup {
  lookup_link **buckets;
  size_t count, bucket_count;
} lookup;

static inline lookup_link **lookup_bucket(const lookup *entries, lookup_key key) {
  uint64_t hash = key.high * UINT64_C(0xff51afd7ed558ccd);
  hash = (hash ^ hash >> 32 ^ key.low) * UINT64_C(0x9e3779b97f4a7c15);
  return &entries->buckets[(hash >> 32) * entries->bucket_count >> 32];
}

/* NULL if there is none. */
static inline void *lookup_find(const lookup *entries, lookup_key key) {
  lookup_link *link = entries->count ? *lookup_bucket(entries, key) : NULL;
  while (link && (link->key.high != key.high || link->key.low != key.low)) link = link->next;
  return link;
}

void lookup_grow(lookup *entries);

static inline void lookup_add(lookup *entries, lookup_link *link, lookup_key key) {
  if (4 * entries->count++ >= entries->bucket_count) lookup_grow(entries);
  lookup_link **bucket = lookup_bucket(entries, key);
  *link = (lookup_link){key, *bucket};
  *bucket = link;
}

static inline void lookup_remove(lookup *entries, const lookup_link *link) {
  lookup_link **place = lookup_bucket(entries, link->key);
  while (*place != link) place = &(*place)->next;
  *place = link->next;
  entries->count--;
}

/* Calls `visit` for each entry, which may remove that entry but no other, and add none. */
void lookup_each(lookup *entries, void (*visit)(void *context, void *entry), void *context);

void lookup_free(lookup *entries);

#endif
