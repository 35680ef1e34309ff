#include "cli/analyse/rank_names.h"

#include <string.h>

#include "cli/support/hash_table.h"
#include "cli/support/text.h"
#include "cli/support/units.h"

enum { MOST_RANGES = 6, MOST_COMPONENTS = 4 };

char *rank_label(const component_map *names, int rank) {
  const rank_in_component *place =
      names->components.count > 1 ? component_map_find(names, rank) : NULL;
  if (!place) return rank < 0 ? format_text("%d", rank) : copy_text(plain_count(rank).text);
  /* A large run's peers need millions of labels, and printf would take most of their time. */
  const char *name = names->components.items[place->component].name;
  char *label = reallocate(NULL, strlen(name) + sizeof(human), 1);
  char *end = stpcpy(stpcpy(stpcpy(label, plain_count(rank).text), " ("), name);
  stpcpy(stpcpy(stpcpy(end, " "), plain_count(place->component_rank).text), ")");
  return label;
}

void print_rank(FILE *out, const component_map *names, int rank) {
  char *label = rank_label(names, rank);
  fputs("rank ", out);
  text_print(out, label);
  free(label);
}

/* A table from each component that has some of the ranks to their places in it, as a rank_list. */
static hash_table *places_by_component(const component_map *names, const rank_list *ranks) {
  hash_table *parts = table_create(sizeof(rank_list));
  VECTOR_EACH (range, *ranks) {
    for (int rank = range->first; rank <= range->last; rank++) {
      const rank_in_component *place = component_map_find(names, rank);
      if (!place) continue;
      rank_list_add(table_at(parts, &place->component, sizeof place->component),
                    place->component_rank, place->component_rank);
    }
  }
  return parts;
}

/* "atm, ocean 0-3". It is empty if the job has one component, or none of the ranks a record. */
static char *places_text(const component_map *names, const rank_list *ranks) {
  if (names->components.count < 2) return copy_text("");
  hash_table *parts = places_by_component(names, ranks);
  uint32_t count = table_count(parts);
  text_builder text;
  FILE *out = text_begin(&text);
  for (uint32_t i = 0; i < count && i < MOST_COMPONENTS; i++) {
    const mapped_component *component =
        &names->components.items[*(const uint32_t *)table_key(parts, i, NULL)];
    const rank_list *places = table_value(parts, i);
    fprintf(out, "%s%s", i ? ", " : "", component->name);
    if (rank_list_size(ranks) > 1 && rank_list_size(places) == rank_list_size(&component->members))
      continue;
    char *list = rank_list_text(places, MOST_RANGES);
    fprintf(out, " %s", list);
    free(list);
  }
  if (count > MOST_COMPONENTS) fputs(", ...", out);
  for (uint32_t i = 0; i < count; i++) rank_list_free(table_value(parts, i));
  table_destroy(parts);
  return text_end(&text);
}

static char *with_places(const component_map *names, const rank_list *ranks, const char *before,
                         const char *after) {
  char *world = rank_list_phrase(ranks, MOST_RANGES), *places = places_text(names, ranks);
  char *text = *places ? format_text("%s%s%s%s", world, before, places, after) : copy_text(world);
  FREE_ALL(world, places);
  return text;
}

char *ranks_phrase(const component_map *names, const rank_list *ranks) {
  return with_places(names, ranks, " (", ")");
}

char *ranks_aside(const component_map *names, const rank_list *ranks) {
  return with_places(names, ranks, ": ", "");
}
