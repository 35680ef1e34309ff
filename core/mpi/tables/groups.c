#include "core/mpi/tables/groups.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "core/store/store.h"

enum { RANKS_AT_ONCE = 1024 };

const group unknown_group = {.id = NO_ID};

static const group *intern(const rank_run *runs, uint32_t run_count) {
  STORE_LOCKED;
  static map known;
  static uint32_t count;
  size_t bytes = run_count * sizeof *runs;
  uint64_t hash = hash_bytes(0, runs, bytes);
  group *made = map_get(&known, hash);
  if (made) return made;
  made = store_is_full() ? NULL : store_allocate(sizeof *made + run_count * sizeof(int32_t));
  group_record *record =
      made ? store_record(&process_arena, RECORD_GROUP, sizeof *record + bytes) : NULL;
  if (!record) {
    free(made);
    return &unknown_group;
  }
  record->id = count++;
  record->run_count = run_count;
  memcpy(record->runs, runs, bytes);
  store_publish(&process_arena);
  *made = (group){.first = runs->first,
                  .stride = runs->stride,
                  .id = record->id,
                  .hash = hash,
                  .record = record};
  for (uint32_t index = 0; index < run_count; index++) {
    made->run_starts[index] = made->size;
    made->size += runs[index].count;
    made->has_strangers |= runs[index].first == RANK_UNKNOWN;
  }
  if (run_count == 1) made->regular_size = (uint32_t)made->size;
  map_put(&known, hash, made);
  return made;
}

const group *group_of_run(int first, int count) {
  return intern(&(rank_run){first, count > 1, count}, 1);
}

static bool extend(rank_run *run, int32_t rank) {
  if ((rank == RANK_UNKNOWN) != (run->first == RANK_UNKNOWN)) return false;
  if (run->count == 1) run->stride = rank - run->first;
  if (rank != run->first + (int64_t)run->count * run->stride) return false;
  run->count++;
  return true;
}

const group *group_of(MPI_Group members, MPI_Group world) {
  KEEP_ERRNO;
  int size = 0;
  PMPI_Group_size(members, &size);
  rank_run *runs = size > 0 ? store_allocate((size_t)size * sizeof *runs) : NULL;
  if (!runs) return &unknown_group;
  uint32_t run_count = 0;
  for (int done = 0; done < size; done += RANKS_AT_ONCE) {
    int ranks[RANKS_AT_ONCE], world_ranks[RANKS_AT_ONCE];
    int count = size - done < RANKS_AT_ONCE ? size - done : RANKS_AT_ONCE;
    for (int index = 0; index < count; index++) ranks[index] = done + index;
    PMPI_Group_translate_ranks(members, count, ranks, world, world_ranks);
    for (int index = 0; index < count; index++) {
      int32_t rank = world_ranks[index] == MPI_UNDEFINED ? RANK_UNKNOWN : world_ranks[index];
      if (run_count == 0 || !extend(&runs[run_count - 1], rank))
        runs[run_count++] = (rank_run){rank, 0, 1};
    }
  }
  const group *found = intern(runs, run_count);
  free(runs);
  return found;
}

int32_t group_world_rank_slowly(const group *members, int rank) {
  if (rank == MPI_PROC_NULL) return RANK_NONE;
  if (rank == MPI_ANY_SOURCE) return RANK_ANY;
  if (rank < 0 || rank >= members->size) return RANK_UNKNOWN;
  uint32_t low = 0, high = members->record->run_count;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    *(members->run_starts[middle] <= rank ? &low : &high) = middle;
  }
  const rank_run *run = &members->record->runs[low];
  return run->first + (rank - members->run_starts[low]) * run->stride;
}
