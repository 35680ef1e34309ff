#include "core/profile/tallies.h"

/* Counts that cannot be kept go here, from any thread; nothing reads them. */
static union {
  size_record size;
  peer_record peer;
  team_record team;
} dropped;

void tallies_prepare(tally_table *table, arena *records) {
  static peer_record nobody = {.rank = INT32_MIN};
  table->records = records;
  for (int slot = 0; slot < CACHE_SLOTS; slot++) table->peers[slot] = &nobody;
}

size_record *size_tally_add(tally_table *table, const site *where, unsigned size_class) {
  if (where->id == NO_ID) return &dropped.size;
  STORE_LOCKED;
  size_record *record = store_record(table->records, RECORD_SIZE, sizeof *record);
  if (!record) return &dropped.size;
  record->function = where->function->id;
  record->size_class = size_class;
  store_publish(table->records);
  return where->sizes[size_class] = record;
}

static void keep(tally_table *table, uint64_t key, void *record) {
  store_publish(table->records);
  if (!map_put(&table->by_key, key, record)) store_mark_loss(LOST_MEMORY, 0);
}

peer_record *peer_tally_find(tally_table *table, int32_t rank) {
  uint64_t key = hash_add(RECORD_PEER, (uint32_t)rank);
  peer_record *record = map_get(&table->by_key, key);
  if (!record) {
    STORE_LOCKED;
    record = store_is_full() ? NULL : store_record(table->records, RECORD_PEER, sizeof *record);
    if (!record) return &dropped.peer;
    record->rank = rank;
    keep(table, key, record);
  }
  return table->peers[(uint32_t)rank % CACHE_SLOTS] = record;
}

team_record *team_tally_find(tally_table *table, uint32_t group, uint32_t remote_group) {
  uint64_t key = hash_add(RECORD_TEAM, (uint64_t)group << 32 | remote_group);
  team_record *record = map_get(&table->by_key, key);
  if (record) return table->team = record;
  STORE_LOCKED;
  record = store_is_full() ? NULL : store_record(table->records, RECORD_TEAM, sizeof *record);
  if (!record) return &dropped.team;
  record->group = group;
  record->remote_group = remote_group;
  keep(table, key, record);
  return record;
}
