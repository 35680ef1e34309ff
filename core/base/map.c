#include "core/base/map.h"

#include <string.h>
#include <sys/mman.h>

#include "core/base/compiler.h"

void *pages_allocate(size_t size) {
  KEEP_ERRNO;
  void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return pages == MAP_FAILED ? NULL : pages;
}

static uint64_t scramble(uint64_t word) {
  word = (word ^ (word >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  word = (word ^ (word >> 27)) * UINT64_C(0x94d049bb133111eb);
  return word ^ (word >> 31);
}

uint64_t hash_add(uint64_t hash, uint64_t word) {
  return scramble(scramble(hash + UINT64_C(0x9e3779b97f4a7c15)) ^ word);
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t done = 0; done < size; done += 8) {
    uint64_t word = 0;
    memcpy(&word, (const char *)bytes + done, size - done < 8 ? size - done : 8);
    hash = hash_add(hash, word);
  }
  return hash_add(hash, size);
}

static size_t home(const map *table, uint64_t key) { return scramble(key) & (table->capacity - 1); }

static map_slot *slot_for(const map *table, uint64_t key) {
  size_t index = home(table, key);
  while (table->slots[index].value && table->slots[index].key != key)
    index = (index + 1) & (table->capacity - 1);
  return &table->slots[index];
}

void *map_get(const map *table, uint64_t key) {
  return table->slots ? slot_for(table, key)->value : NULL;
}

static bool grow(map *table) {
  map larger = {.capacity = table->capacity ? 2 * table->capacity : 256, .count = table->count};
  larger.slots = pages_allocate(larger.capacity * sizeof *larger.slots);
  if (!larger.slots) return false;
  for (size_t index = 0; index < table->capacity; index++) {
    if (table->slots[index].value)
      *slot_for(&larger, table->slots[index].key) = table->slots[index];
  }
  map_clear(table);
  *table = larger;
  return true;
}

bool map_put(map *table, uint64_t key, void *value) {
  if (2 * (table->count + 1) > table->capacity && !grow(table)) return false;
  map_slot *slot = slot_for(table, key);
  table->count += !slot->value;
  *slot = (map_slot){key, value};
  return true;
}

void *map_remove(map *table, uint64_t key) {
  void *value = map_get(table, key);
  if (!value) return NULL;
  size_t mask = table->capacity - 1, hole = (size_t)(slot_for(table, key) - table->slots);
  /* Later entries move back, unless that would put one before its home. */
  for (size_t next = (hole + 1) & mask; table->slots[next].value; next = (next + 1) & mask) {
    if (((next - home(table, table->slots[next].key)) & mask) >= ((next - hole) & mask)) {
      table->slots[hole] = table->slots[next];
      hole = next;
    }
  }
  table->slots[hole].value = NULL;
  table->count--;
  return value;
}

void map_clear(map *table) {
  if (table->slots) munmap(table->slots, table->capacity * sizeof *table->slots);
  *table = (map){0};
}
