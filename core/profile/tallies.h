/* A thread's counters by message size, by peer and by team. Each lookup gives a record to add to,
 * even when there is no memory for one that will be kept. */
#ifndef MPITAP_CORE_PROFILE_TALLIES_H
#define MPITAP_CORE_PROFILE_TALLIES_H

#include "core/profile/sites.h"

typedef struct tally_table {
  team_record *team;               /* the last one used */
  peer_record *peers[CACHE_SLOTS]; /* a cache; no slot is null */
  map by_key;
  arena *records;
} tally_table;

void tallies_prepare(tally_table *table, arena *records);

COLD size_record *size_tally_add(tally_table *table, const site *where, unsigned size_class);
peer_record *peer_tally_find(tally_table *table, int32_t rank);
team_record *team_tally_find(tally_table *table, uint32_t group, uint32_t remote_group);

INLINE unsigned size_class_of(uint64_t bytes) {
  return likely(bytes) ? 1 + (63 ^ (unsigned)__builtin_clzll(2 * bytes - 1)) : 0;
}

INLINE size_record *size_tally(tally_table *table, const site *where, uint64_t bytes) {
  unsigned size_class = size_class_of(bytes);
  size_record *record = where->sizes[size_class];
  return likely(record) ? record : size_tally_add(table, where, size_class);
}

INLINE void tally_size(tally_table *table, const site *where, uint64_t bytes, uint64_t ticks) {
  size_record *record = size_tally(table, where, bytes);
  record->calls++;
  record->ticks += ticks;
}

INLINE peer_record *peer_tally(tally_table *table, int32_t rank) {
  peer_record *record = table->peers[(uint32_t)rank % CACHE_SLOTS];
  return likely(record->rank == rank) ? record : peer_tally_find(table, rank);
}

INLINE team_record *team_tally(tally_table *table, uint32_t group, uint32_t remote_group) {
  team_record *last = table->team;
  bool same = likely(last) && last->group == group && last->remote_group == remote_group;
  return likely(same) ? last : team_tally_find(table, group, remote_group);
}

#endif
