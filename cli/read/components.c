#include "cli/read/components.h"

#include <stdio.h>
#include <string.h>

#include "cli/support/hash_table.h"
#include "cli/support/message.h"
#include "cli/support/text.h"

/* Ranks belong together if they were given one name, or else if they are one program of the job. */
typedef struct component_identity {
  const char *name;
  const char *program; /* NULL if the user gave the name */
  int appnum;
  bool server;
} component_identity;

typedef struct recorded_rank {
  int rank;
  uint32_t key;
  uint64_t precedence;
} recorded_rank;

typedef struct recorded_ranks {
  const component_options *options;
  pthread_mutex_t lock;
  hash_table *identities, *texts;
  VECTOR(recorded_rank) ranks;
} recorded_ranks;

void component_options_free(component_options *options) {
  rank_list_free(&options->server_ranks);
  text_list_free(&options->server_names);
  VECTOR_EACH (choice, options->components) {
    free(choice->name);
    rank_list_free(&choice->ranks);
  }
  free(options->components.items);
}

component_map *component_map_create(const component_options *options) {
  static const component_options as_recorded;
  component_map *map = allocate(1, sizeof *map);
  map->recorded = allocate(1, sizeof *map->recorded);
  *map->recorded = (recorded_ranks){.options = options ? options : &as_recorded,
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .identities = table_create(sizeof(component_identity)),
                                    .texts = table_create(0)};
  return map;
}

void component_map_destroy(component_map *map) {
  if (!map) return;
  VECTOR_EACH (component, map->components) rank_list_free(&component->members);
  table_destroy(map->recorded->identities);
  table_destroy(map->recorded->texts);
  FREE_ALL(map->recorded->ranks.items, map->recorded, map->components.items, map->places.items,
           map->component_of, map);
}

/* ---- Identities ---- */

static const component_choice *choice_for(const component_options *options, int rank) {
  VECTOR_EACH (choice, options->components) {
    if (rank_list_contains(&choice->ranks, rank)) return choice;
  }
  return NULL;
}

/* Whether `word` is one of the names that separate_names may give. */
static bool may_be_named(const component_identity *identity, const char *word) {
  if (!strcmp(word, identity->name)) return true;
  if (!identity->program) return false;
  char suffix[16];
  snprintf(suffix, sizeof suffix, "#%d", identity->appnum + 1);
  size_t length = strlen(identity->name);
  return !strcmp(word, identity->program) ||
         (!strncmp(word, identity->name, length) && !strcmp(word + length, suffix));
}

static component_identity identity_of(const component_options *options,
                                      const process_view *process) {
  const component_choice *choice = choice_for(options, process->rank);
  component_identity identity = {choice ? choice->name : process->component, NULL, -1,
                                 rank_list_contains(&options->server_ranks, process->rank)};
  if (!identity.name) {
    identity.name = *base_name(process->program) ? base_name(process->program) : "program";
    identity.program = process->program;
    if (process->record.appnum >= 0) identity.appnum = process->record.appnum % MOST_RANKS;
  }
  VECTOR_EACH (name, options->server_names) identity.server |= may_be_named(&identity, *name);
  return identity;
}

component_key component_map_add(component_map *map, const process_view *process) {
  recorded_ranks *recorded = map->recorded;
  component_identity identity = identity_of(recorded->options, process);
  pthread_mutex_lock(&recorded->lock);
  identity.name = table_text(recorded->texts, identity.name);
  if (identity.program) identity.program = table_text(recorded->texts, identity.program);
  uintptr_t key[] = {(uintptr_t)identity.name, (uintptr_t)identity.program,
                     (uintptr_t)identity.appnum, identity.server};
  uint32_t number = table_intern(recorded->identities, key, sizeof key);
  *(component_identity *)table_value(recorded->identities, number) = identity;
  *VECTOR_ADD(recorded->ranks) =
      (recorded_rank){process->rank, number, process_precedence(process)};
  pthread_mutex_unlock(&recorded->lock);
  return (component_key){number, identity.server};
}

/* ---- Names ---- */

/* Ways to tell apart components with one name, in the order in which they are tried. */
typedef enum distinction { BY_POSITION, BY_SERVING, BY_PATH, BY_COUNT, DISTINCTIONS } distinction;

/* What the components with one name have in common. */
typedef struct name_users {
  const component_identity *first;
  bool differ[DISTINCTIONS];
} name_users;

static char *distinct_name(const char *name, const component_identity *identity, uint32_t index,
                           distinction way) {
  if (way == BY_POSITION && identity->appnum >= 0)
    return format_text("%s#%d", name, identity->appnum + 1);
  if (way == BY_SERVING && identity->server) return format_text("%s servers", name);
  if (way == BY_PATH && identity->program) return copy_text(identity->program);
  return way == BY_COUNT ? format_text("%s (%u)", name, index + 1) : copy_text(name);
}

static void separate_names(component_map *map, const component_identity *const *identities,
                           distinction way) {
  hash_table *by_name = table_create(sizeof(name_users));
  uint32_t count = (uint32_t)map->components.count;
  for (uint32_t i = 0; i < count; i++) {
    const char *name = map->components.items[i].name;
    name_users *same = table_at(by_name, name, strlen(name));
    if (!same->first) same->first = identities[i];
    same->differ[BY_POSITION] |= identities[i]->appnum != same->first->appnum;
    same->differ[BY_SERVING] |= identities[i]->server != same->first->server;
    same->differ[BY_PATH] = same->differ[BY_COUNT] = identities[i] != same->first;
  }
  for (uint32_t i = 0; i < count; i++) {
    const char **name = &map->components.items[i].name;
    const name_users *same = table_at(by_name, *name, strlen(*name));
    if (same->differ[way])
      *name = table_take_text(map->recorded->texts, distinct_name(*name, identities[i], i, way));
  }
  table_destroy(by_name);
}

static bool check_server_names(const component_map *map) {
  enum { MOST_LISTED = 20 };
  const recorded_ranks *recorded = map->recorded;
  VECTOR_EACH (name, recorded->options->server_names) {
    bool found = false;
    for (uint32_t i = 0; i < table_count(recorded->identities); i++)
      found |= may_be_named(table_value(recorded->identities, i), *name);
    if (found) continue;
    text_builder list;
    FILE *out = text_begin(&list);
    for (size_t i = 0; i < map->components.count && i < MOST_LISTED; i++)
      fprintf(out, "%s%s", i ? ", " : "", map->components.items[i].name);
    message("--servers names '%s', which is no component; this run has %s", *name, text_end(&list));
    free(list.text);
    return false;
  }
  return true;
}

/* ---- Places ---- */

/* Ranks without a record still have their places: those that --components lists, and else those
 * between two ranks of one component. `last` is the component's previous rank. */
static int place_in_component(const component_options *options, int rank,
                              const rank_in_component *last, bool follows_last) {
  const component_choice *choice = choice_for(options, rank);
  if (!choice) return last ? last->component_rank + (follows_last ? rank - last->rank : 1) : 0;
  int place = 0;
  const rank_range *range = choice->ranks.items;
  for (; range->last < rank; range++) place += range->last - range->first + 1;
  return place + rank - range->first;
}

static int by_rank(const void *left, const void *right) {
  const recorded_rank *a = left, *b = right;
  return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->precedence, b->precedence);
}

bool component_map_finish(component_map *map) {
  recorded_ranks *recorded = map->recorded;
  uint32_t count = table_count(recorded->identities);
  map->component_of = allocate(count, sizeof *map->component_of);
  const component_identity **identities = allocate(count, sizeof *identities); /* by component */
  rank_in_component *last = allocate(count, sizeof *last);                     /* by key */
  bool *seen = allocate(count, sizeof *seen);
  VECTOR_SORT(recorded->ranks, by_rank);
  VECTOR_EACH (each, recorded->ranks) {
    uint32_t number = each->key;
    if (!seen[number]) {
      const component_identity *identity = identities[map->components.count] =
          table_value(recorded->identities, number);
      map->component_of[number] = (uint32_t)map->components.count;
      *VECTOR_ADD(map->components) = (mapped_component){identity->name, .server = identity->server};
    }
    bool first = each == recorded->ranks.items;
    int place =
        place_in_component(recorded->options, each->rank, seen[number] ? &last[number] : NULL,
                           !first && each[-1].key == number);
    seen[number] = true;
    last[number] = (rank_in_component){each->rank, place, map->component_of[number]};
    if (first || each[-1].rank != each->rank) *VECTOR_ADD(map->places) = last[number];
    rank_list_add(&map->components.items[last[number].component].members, each->rank, each->rank);
  }
  for (distinction way = 0; way < DISTINCTIONS; way++) separate_names(map, identities, way);
  FREE_ALL(identities, last, seen);
  return check_server_names(map);
}

static int compare_rank(const void *rank, const void *place) {
  return COMPARE(*(const int *)rank, ((const rank_in_component *)place)->rank);
}

const rank_in_component *component_map_find(const component_map *map, int rank) {
  const rank_in_component *places = map->places.items;
  if (!map->places.count) return NULL;
  if ((size_t)rank < map->places.count && places[rank].rank == rank) return &places[rank];
  return bsearch(&rank, places, map->places.count, sizeof *places, compare_rank);
}

const char *component_name_of_rank(const component_map *map, int rank) {
  const rank_in_component *place = component_map_find(map, rank);
  return place ? map->components.items[place->component].name : NULL;
}
