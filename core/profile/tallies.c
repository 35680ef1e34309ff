#include "core/profile/tallies.h"

#include "core/base/clock.h"

/* Counts that cannot be kept go here, from any thread; nothing reads them. */
static union {
  size_record size;
  peer_record peer;
  team_record team;
} dropped;

static uint64_t mpi_ticks_before_window;

void tallies_prepare(thread *self) {
  static peer_record nobody = {.rank = INT32_MIN};
  for (int slot = 0; slot < CACHE_SLOTS; slot++) self->peers[slot] = &nobody;
}

size_record *size_tally_add(thread *self, const site *where, unsigned size_class) {
  if (where->id == NO_ID) return &dropped.size;
  STORE_LOCKED;
  size_record *record = store_record(&self->records, RECORD_SIZE, sizeof *record);
  if (!record) return &dropped.size;
  record->function = where->function->id;
  record->size_class = size_class;
  store_publish(&self->records);
  return where->sizes[size_class] = record;
}

static void keep(thread *self, uint64_t key, void *record) {
  store_publish(&self->records);
  if (!map_put(&self->tables, key, record)) store_lose(LOST_MEMORY, 0);
}

peer_record *peer_tally_find(thread *self, int32_t rank) {
  uint64_t key = hash_add(RECORD_PEER, (uint32_t)rank);
  peer_record *record = map_get(&self->tables, key);
  if (!record) {
    STORE_LOCKED;
    record = store_is_full() ? NULL : store_record(&self->records, RECORD_PEER, sizeof *record);
    if (!record) return &dropped.peer;
    record->rank = rank;
    keep(self, key, record);
  }
  return self->peers[(uint32_t)rank % CACHE_SLOTS] = record;
}

team_record *team_tally_find(thread *self, uint32_t group, uint32_t remote_group) {
  uint64_t key = hash_add(RECORD_TEAM, (uint64_t)group << 32 | remote_group);
  team_record *record = map_get(&self->tables, key);
  if (record) return self->team = record;
  STORE_LOCKED;
  record = store_is_full() ? NULL : store_record(&self->records, RECORD_TEAM, sizeof *record);
  if (!record) return &dropped.team;
  record->group = group;
  record->remote_group = remote_group;
  keep(self, key, record);
  return record;
}

static void zero_counters(record_header *header, void *clock) {
  region_record *region = (region_record *)header;
  bool is_open = header->type == RECORD_REGION && region->opened;
  const record_layout *layout = &record_layouts[header->type];
  for (size_t word = layout->counters_at / 8; word < layout->tail_at / 8U; word++)
    ((uint64_t *)header)[word] = 0;
  if (!is_open) return;
  region->calls = 1;
  region->opened = *(const uint64_t *)clock;
}

void tallies_discard(void) {
  STORE_LOCKED;
  process_record *process = this_process;
  uint64_t now = clock_ticks(), clock = process_clock(now);
  threads_visit(zero_counters, &clock);
  mpi_ticks_before_window = 0;
  process->discarded_at = now;
  process->setup_done_at = process->setup_done_clock = process->setup_mpi_ticks = 0;
  if (process->window_opened_at && !process->window_closed_at) {
    process->window_opened_at = now;
    process->window_opened_clock = clock;
  }
}

static void add_mpi_ticks(record_header *header, void *total) {
  if (header->type == RECORD_REGION) *(uint64_t *)total += ((region_record *)header)->mpi_ticks;
}

uint64_t tallies_window_mpi_ticks(void) {
  STORE_LOCKED;
  uint64_t total = 0;
  store_visit(&(arena){.thread = this_process->main_thread}, add_mpi_ticks, &total);
  return total - mpi_ticks_before_window;
}

void tallies_open_window(void) {
  STORE_LOCKED;
  mpi_ticks_before_window += tallies_window_mpi_ticks();
}
