/* A hash table for things that come and go: each holds its own `table_link`, as its first member.
 * It starts as all zero, and owns none of them. */
#ifndef MPITAP_CLI_TRACE_LINKED_TABLE_H
#define MPITAP_CLI_TRACE_LINKED_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct link_key {
  uint64_t high, low;
} link_key;

typedef struct table_link {
  link_key key;
  struct table_link *next;
} table_link;

typedef struct linked_table {
  table_link **buckets;
  size_t count, bucket_count;
} linked_table;

static inline table_link **linked_bucket(const linked_table *entries, link_key key) {
  uint64_t hash = key.high * UINT64_C(0xff51afd7ed558ccd);
  hash = (hash ^ hash >> 32 ^ key.low) * UINT64_C(0x9e3779b97f4a7c15);
  return &entries->buckets[(hash >> 32) * entries->bucket_count >> 32];
}

/* NULL if there is none. */
static inline void *linked_find(const linked_table *entries, link_key key) {
  table_link *link = entries->count ? *linked_bucket(entries, key) : NULL;
  while (link && (link->key.high != key.high || link->key.low != key.low)) link = link->next;
  return link;
}

void linked_grow(linked_table *entries);

static inline void linked_add(linked_table *entries, table_link *link, link_key key) {
  if (4 * entries->count++ >= entries->bucket_count) linked_grow(entries);
  table_link **bucket = linked_bucket(entries, key);
  *link = (table_link){key, *bucket};
  *bucket = link;
}

static inline void linked_remove(linked_table *entries, const table_link *link) {
  table_link **place = linked_bucket(entries, link->key);
  while (*place != link) place = &(*place)->next;
  *place = link->next;
  entries->count--;
}

/* Calls `visit` for each entry, which may remove that entry but no other, and add none. */
void linked_each(linked_table *entries, void (*visit)(void *context, void *entry), void *context);

void linked_free(linked_table *entries);

#endif
