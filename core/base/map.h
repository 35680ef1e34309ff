/* A hash table from 64-bit keys to pointers, and the hashes that make such keys. The recorder may
 * depend on libc alone, whose tables take only strings and cannot grow. Not safe across threads. */
#ifndef MPITAP_CORE_BASE_MAP_H
#define MPITAP_CORE_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of a direct-mapped cache in front of a map. */
enum { CACHE_SLOTS = 256 };

typedef struct map_slot {
  uint64_t key;
  void *value; /* null in an empty slot */
} map_slot;

/* All zero is an empty map. It does not own its values. */
typedef struct map {
  map_slot *slots;
  size_t capacity, count;
} map;

void *map_get(const map *table, uint64_t key);

/* Adds or replaces. False if there is no memory. */
bool map_put(map *table, uint64_t key, void *value);

/* Returns what was removed, or null. */
void *map_remove(map *table, uint64_t key);

void map_clear(map *table);

/* Zeroed pages, or null. Unlike malloc it is safe in a signal handler, so maps are made of it. */
void *pages_allocate(size_t size);

/* Both give the same result on every machine, and are strong enough to stand in for their input. */
uint64_t hash_add(uint64_t hash, uint64_t word);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
