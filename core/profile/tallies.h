/* A thread's counters by message size, by peer and by team. Each lookup gives a record to add to,
 * even when there is no memory for one that will be kept. */
#ifndef MPITAP_CORE_PROFILE_TALLIES_H
#define MPITAP_CORE_PROFILE_TALLIES_H

#include "core/profile/sites.h"

void tallies_prepare(thread *self);

COLD size_record *size_tally_add(thread *self, const site *where, unsigned size_class);
peer_record *peer_tally_find(thread *self, int32_t rank);
team_record *team_tally_find(thread *self, uint32_t group, uint32_t remote_group);

INLINE unsigned size_class_of(uint64_t bytes) {
  return likely(bytes) ? 1 + (63 ^ (unsigned)__builtin_clzll(2 * bytes - 1)) : 0;
}

/* Null before the first of its size. */
INLINE size_record *size_tally_cached(const site *where, uint64_t bytes) {
  return where->sizes[size_class_of(bytes)];
}

INLINE size_record *size_tally(thread *self, const site *where, uint64_t bytes) {
  unsigned size_class = size_class_of(bytes);
  size_record *record = where->sizes[size_class];
  return likely(record) ? record : size_tally_add(self, where, size_class);
}

INLINE void count_size(size_record *record, uint64_t ticks) {
  record->calls++;
  record->ticks += ticks;
}

INLINE void tally_size(thread *self, const site *where, uint64_t bytes, uint64_t ticks) {
  count_size(size_tally(self, where, bytes), ticks);
}

INLINE peer_record *peer_tally(thread *self, int32_t rank) {
  peer_record *record = self->peers[(uint32_t)rank % CACHE_SLOTS];
  return likely(record->rank == rank) ? record : peer_tally_find(self, rank);
}

INLINE team_record *team_tally(thread *self, uint32_t group, uint32_t remote_group) {
  team_record *last = self->team;
  bool same = likely(last) && last->group == group && last->remote_group == remote_group;
  return likely(same) ? last : team_tally_find(self, group, remote_group);
}

/* Sets every thread's counters back to zero, and starts the window again. */
void tallies_discard(void);

/* The main thread's time in MPI since it called the first of these, when the window opened. */
void tallies_open_window(void);
uint64_t tallies_window_mpi_ticks(void);

#endif
