#include "cli/analyse/bins.h"

#include <string.h>

typedef struct member {
  uint32_t component; /* NO_ID for a rank that the profile leaves out */
  int rank;
  size_t bin;
} member;

typedef VECTOR(member) member_list;

static int by_rank(const void *a, const void *b) {
  return COMPARE(((const member *)a)->rank, ((const member *)b)->rank);
}

static int by_component(const void *a, const void *b) {
  int order = COMPARE(((const member *)a)->component, ((const member *)b)->component);
  return order ? order : by_rank(a, b);
}

static member_list recorded_members(const profile *model) {
  member_list members = {0};
  VECTOR_EACH (rank, model->ranks) *VECTOR_ADD(members) = (member){rank->component, rank->rank, 0};
  return members;
}

/* Gives each member its bin, with up to `width` in each. Returns the number of bins. */
static size_t deal(member_list *members, size_t width, bool at_borders) {
  size_t bins = 0, filled = width;
  VECTOR_EACH (each, *members) {
    if (filled == width || (at_borders && each->component != each[-1].component)) {
      bins++;
      filled = 0;
    }
    each->bin = bins - 1;
    filled++;
  }
  return bins;
}

/* Sorts the members into the narrowest bins that fit. Widths are powers of two, as nodes and
 * process grids tend to be. Borders give way only if they alone would take half of the bins. */
static size_t assign_bins(member_list *members, size_t most_bins) {
  VECTOR_SORT(*members, by_component);
  bool at_borders = deal(members, members->count, true) <= most_bins / 2;
  size_t width = 1, bins;
  while ((bins = deal(members, width, at_borders)) > most_bins) width *= 2;
  return bins;
}

static void join_bin(rank_bin *bin, const profile *model, const member *joiner) {
  static const char outside[] = "(not in this report)";
  const char *name =
      joiner->component == NO_ID ? outside : model->components.items[joiner->component].name;
  if (bin->count++ == 0) *bin = (rank_bin){joiner->rank, joiner->rank, 1, name};
  if (joiner->rank < bin->first) bin->first = joiner->rank;
  if (joiner->rank > bin->last) bin->last = joiner->rank;
  if (name != bin->component) bin->component = "(several)";
}

time_bins bin_rank_times(const profile *model, size_t most_bins) {
  member_list members = recorded_members(model);
  size_t count = assign_bins(&members, most_bins);
  time_bins bins = {allocate(count, sizeof(time_bin)), count, count};
  VECTOR_EACH (each, members) {
    time_bin *bin = &bins.items[each->bin];
    const rank_profile *rank = profile_rank(model, each->rank);
    join_bin(&bin->ranks, model, each);
    bin->outside += rank->outside_seconds;
    bin->parts.computing += rank->usage.outside.computing;
    bin->parts.queued += rank->usage.outside.queued;
    bin->parts.blocked += rank->usage.outside.blocked;
    bin->waiting += rank->waiting_seconds;
    bin->communicating += rank->transfer_seconds;
    if (!bin->most || rank->outside_seconds > bin->most->outside_seconds) bin->most = rank;
    if (!bin->least || rank->outside_seconds < bin->least->outside_seconds) bin->least = rank;
  }
  VECTOR_EACH (bin, bins) {
    bin->outside /= bin->ranks.count;
    bin->parts.computing /= bin->ranks.count;
    bin->parts.queued /= bin->ranks.count;
    bin->parts.blocked /= bin->ranks.count;
    bin->waiting /= bin->ranks.count;
    bin->communicating /= bin->ranks.count;
  }
  free(members.items);
  return bins;
}

static void add_outside_peers(member_list *members, const profile *model) {
  hash_table *seen = table_create(0);
  VECTOR_EACH (each, *members) table_intern(seen, &each->rank, sizeof each->rank);
  VECTOR_EACH (pair, model->peers) {
    const int ends[] = {pair->from, pair->to};
    for (size_t end = 0; end < COUNT_OF(ends); end++) {
      if (table_intern(seen, &ends[end], sizeof ends[end]) == members->count)
        *VECTOR_ADD(*members) = (member){NO_ID, ends[end], 0};
    }
  }
  table_destroy(seen);
}

/* The members are sorted by rank, and `rank` is among them. */
static size_t bin_of(const member_list *members, int rank) {
  const member key = {.rank = rank};
  return ((const member *)bsearch(&key, members->items, members->count, sizeof key, by_rank))->bin;
}

static void add_traffic(traffic *sum, uint64_t amount, const peer_profile *pair) {
  if (amount > sum->most || sum->total == 0)
    *sum = (traffic){sum->total, amount, pair->from, pair->to};
  sum->total += amount;
}

traffic_map bin_traffic(const profile *model, size_t most_bins) {
  member_list members = recorded_members(model);
  add_outside_peers(&members, model);
  size_t count = assign_bins(&members, most_bins);
  traffic_map map = {{allocate(count, sizeof(rank_bin)), count, count},
                     allocate(count * count, sizeof(traffic_cell))};
  VECTOR_EACH (each, members) join_bin(&map.bins.items[each->bin], model, each);
  VECTOR_SORT(members, by_rank);
  VECTOR_EACH (pair, model->peers) {
    traffic_cell *cell =
        &map.cells[bin_of(&members, pair->from) * count + bin_of(&members, pair->to)];
    add_traffic(&cell->bytes, pair->bytes, pair);
    add_traffic(&cell->messages, pair->messages, pair);
  }
  free(members.items);
  return map;
}

void traffic_map_free(traffic_map *map) { FREE_ALL(map->bins.items, map->cells); }

void bin_sizes(const profile *model, const char *function, size_bin bins[SIZE_BINS]) {
  VECTOR_EACH (size, model->sizes) {
    if (function && strcmp(size->function, function) != 0) continue;
    size_bin *bin = &bins[size->bytes_up_to ? 64 - __builtin_clzll(size->bytes_up_to) : 0];
    bin->calls += size->calls;
    bin->seconds += size->seconds;
  }
}
