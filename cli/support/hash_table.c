#include "cli/support/hash_table.h"

#include <string.h>

#include "cli/support/memory.h"

typedef struct stored_key {
  size_t size;
  char bytes[];
} stored_key;

typedef struct slot {
  uint32_t hash;
  uint32_t entry; /* 1 + its number; 0 if the slot is free */
} slot;

struct hash_table {
  slot *slots; /* open addressing, at most half full */
  size_t mask;
  VECTOR(stored_key *) keys;
  char *values;
  size_t value_size, value_capacity;
};

static uint32_t hash_of(const char *key, size_t size) {
  uint64_t hash = size, word;
  for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
    memcpy(&word, key, sizeof word);
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    hash ^= hash >> 32;
  }
  for (word = 0; size > 0; size--) word = word << 8 | (unsigned char)*key++;
  return (uint32_t)(((hash ^ word) * UINT64_C(0x9e3779b97f4a7c15)) >> 32);
}

hash_table *table_create(size_t value_size) {
  hash_table *entries = allocate(1, sizeof *entries);
  entries->mask = 15;
  entries->slots = allocate(entries->mask + 1, sizeof(slot));
  entries->value_size = value_size;
  return entries;
}

void table_destroy(hash_table *entries) {
  if (!entries) return;
  VECTOR_EACH (key, entries->keys) free(*key);
  FREE_ALL((void *)entries->keys.items, entries->slots, entries->values, entries);
}

uint32_t table_count(const hash_table *entries) { return (uint32_t)entries->keys.count; }

static slot *slot_for(const hash_table *entries, const void *key, size_t size, uint32_t hash) {
  for (size_t at = hash;; at++) {
    slot *candidate = &entries->slots[at & entries->mask];
    if (!candidate->entry) return candidate;
    if (candidate->hash != hash) continue;
    const stored_key *stored = entries->keys.items[candidate->entry - 1];
    if (stored->size == size && memcmp(stored->bytes, key, size) == 0) return candidate;
  }
}

static void double_slots(hash_table *entries) {
  size_t mask = entries->mask * 2 + 1;
  slot *slots = allocate(mask + 1, sizeof(slot));
  for (size_t old = 0; old <= entries->mask; old++) {
    if (!entries->slots[old].entry) continue;
    size_t at = entries->slots[old].hash;
    while (slots[at & mask].entry) at++;
    slots[at & mask] = entries->slots[old];
  }
  free(entries->slots);
  entries->slots = slots;
  entries->mask = mask;
}

uint32_t table_intern(hash_table *entries, const void *key, size_t size) {
  uint32_t hash = hash_of(key, size);
  slot *place = slot_for(entries, key, size, hash);
  if (place->entry) return place->entry - 1;

  stored_key *stored = allocate(1, sizeof *stored + size + 1);
  stored->size = size;
  memcpy(stored->bytes, key, size);
  *VECTOR_ADD(entries->keys) = stored;
  uint32_t count = table_count(entries);
  *place = (slot){hash, count};
  if (count > entries->value_capacity)
    entries->values =
        vector_grow(entries->values, &entries->value_capacity, count, entries->value_size);
  if (count > entries->mask / 2) double_slots(entries);
  return count - 1;
}

uint32_t table_find(const hash_table *entries, const void *key, size_t size) {
  return slot_for(entries, key, size, hash_of(key, size))->entry - 1;
}

const void *table_key(const hash_table *entries, uint32_t number, size_t *size) {
  if (size) *size = entries->keys.items[number]->size;
  return entries->keys.items[number]->bytes;
}

void *table_value(const hash_table *entries, uint32_t number) {
  return entries->values + number * entries->value_size;
}

void *table_at(hash_table *entries, const void *key, size_t size) {
  return table_value(entries, table_intern(entries, key, size));
}

const char *table_text(hash_table *entries, const char *text) {
  return table_key(entries, table_intern(entries, text, strlen(text)), NULL);
}

const char *table_take_text(hash_table *entries, char *text) {
  const char *kept = table_text(entries, text);
  free(text);
  return kept;
}
