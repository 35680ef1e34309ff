#include "cli/analyse/core_maps.h"

#include <string.h>

#include "cli/support/text.h"

static bool has_cpu(const cpu_mask *cpus, size_t cpu) {
  return cpus->words[cpu / 64] >> cpu % 64 & 1;
}

static void add_load(core_map *map, const rank_usage *usage) {
  int allowed = 0;
  for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) allowed += has_cpu(usage->cpus, cpu);
  for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
    bool has = has_cpu(usage->cpus, cpu);
    while ((has || cpu < (size_t)usage->node_cpus) && map->loads.count <= cpu)
      *VECTOR_ADD(map->loads) = 0;
    if (!has) continue;
    map->loads.items[cpu] += (double)usage->busy_threads / allowed;
    map->most_load = fmax(map->most_load, map->loads.items[cpu]);
  }
}

/* Nodes are alike if their ranks, in order, have the same CPUs and as many busy threads. */
static uint32_t layout_of(hash_table *layouts, const core_map *node) {
  text_builder key;
  FILE *out = text_begin(&key);
  VECTOR_EACH (rank, node->ranks)
    fprintf(out, "%s*%d ", (*rank)->usage.cpu_list, (*rank)->usage.busy_threads);
  char *text = text_end(&key);
  uint32_t layout = table_intern(layouts, text, strlen(text));
  free(text);
  return layout;
}

static int most_crowded_first(const void *a, const void *b) {
  const core_map *left = a, *right = b;
  int order = COMPARE(lround(100 * right->most_load), lround(100 * left->most_load));
  return order ? order : COMPARE(left->ranks.items[0]->rank, right->ranks.items[0]->rank);
}

core_maps core_maps_of(const profile *model) {
  hash_table *nodes = table_create(sizeof(core_map)), *layouts = table_create(0);
  VECTOR_EACH (rank, model->ranks) {
    if (!rank->usage.cpus) continue;
    core_map *node = table_at(nodes, rank->host, strlen(rank->host));
    *VECTOR_ADD(node->ranks) = rank;
  }
  core_maps maps = {0};
  for (uint32_t number = 0; number < table_count(nodes); number++) {
    core_map *node = table_value(nodes, number);
    uint32_t layout = layout_of(layouts, node);
    if (layout == maps.count) {
      VECTOR_EACH (rank, node->ranks) add_load(node, &(*rank)->usage);
      *VECTOR_ADD(maps) = *node;
    } else {
      free((void *)node->ranks.items);
    }
    maps.items[layout].nodes++;
  }
  table_destroy(layouts);
  table_destroy(nodes);
  VECTOR_SORT(maps, most_crowded_first);
  return maps;
}

void core_maps_free(core_maps *maps) {
  VECTOR_EACH (map, *maps) FREE_ALL((void *)map->ranks.items, map->loads.items);
  free(maps->items);
}
