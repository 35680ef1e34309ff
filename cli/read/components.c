#include "cli/read/components.h"

#include <stdio.h>
#include <string.h>

#include "cli/support/message.h"
#include "cli/support/table.h"
#include "cli/support/text.h"

/* Ranks belong together if they were given one name, or else if they are one program of the job. */
typedef struct cohort {
  const char *name;
  const char *program; /* NULL if the user gave the name */
  int appnum;
  bool server;
} cohort;

typedef struct answer {
  int rank;
  uint32_t cohort;
  uint64_t precedence;
} answer;

typedef struct roll_call {
  const roster_options *options;
  pthread_mutex_t lock;
  table *cohorts, *texts;
  VECTOR(answer) answers;
} roll_call;

void roster_options_free(roster_options *options) {
  rank_list_free(&options->server_ranks);
  text_list_free(&options->server_names);
  VECTOR_EACH (choice, options->components) {
    free(choice->name);
    rank_list_free(&choice->ranks);
  }
  free(options->components.items);
}

roster *roster_create(const roster_options *options) {
  static const roster_options as_recorded;
  roster *names = allocate(1, sizeof *names);
  names->roll = allocate(1, sizeof *names->roll);
  *names->roll = (roll_call){.options = options ? options : &as_recorded,
                             .lock = PTHREAD_MUTEX_INITIALIZER,
                             .cohorts = table_create(sizeof(cohort)),
                             .texts = table_create(0)};
  return names;
}

void roster_destroy(roster *names) {
  if (!names) return;
  VECTOR_EACH (component, names->components) rank_list_free(&component->members);
  table_destroy(names->roll->cohorts);
  table_destroy(names->roll->texts);
  free(names->roll->answers.items);
  free(names->roll);
  free(names->components.items);
  free(names->places.items);
  free(names->component_of);
  free(names);
}

/* ---- Cohorts ---- */

static const component_choice *choice_for(const roster_options *options, int rank) {
  VECTOR_EACH (choice, options->components) {
    if (rank_list_contains(&choice->ranks, rank)) return choice;
  }
  return NULL;
}

/* Whether `word` is one of the names that separate_names may give. */
static bool answers_to(const cohort *group, const char *word) {
  if (!strcmp(word, group->name)) return true;
  if (!group->program) return false;
  char suffix[16];
  snprintf(suffix, sizeof suffix, "#%d", group->appnum + 1);
  size_t length = strlen(group->name);
  return !strcmp(word, group->program) ||
         (!strncmp(word, group->name, length) && !strcmp(word + length, suffix));
}

static cohort cohort_of(const roster_options *options, const process_view *process) {
  const component_choice *choice = choice_for(options, process->rank);
  cohort group = {choice ? choice->name : process->component, NULL, -1,
                  rank_list_contains(&options->server_ranks, process->rank)};
  if (!group.name) {
    group.name = *base_name(process->program) ? base_name(process->program) : "program";
    group.program = process->program;
    if (process->record.appnum >= 0) group.appnum = process->record.appnum % MOST_RANKS;
  }
  VECTOR_EACH (name, options->server_names) group.server |= answers_to(&group, *name);
  return group;
}

cohort_id roster_add(roster *names, const process_view *process) {
  roll_call *roll = names->roll;
  cohort group = cohort_of(roll->options, process);
  pthread_mutex_lock(&roll->lock);
  group.name = table_text(roll->texts, group.name);
  if (group.program) group.program = table_text(roll->texts, group.program);
  uintptr_t key[] = {(uintptr_t)group.name, (uintptr_t)group.program, (uintptr_t)group.appnum,
                     group.server};
  uint32_t number = table_intern(roll->cohorts, key, sizeof key);
  *(cohort *)table_value(roll->cohorts, number) = group;
  *VECTOR_ADD(roll->answers) = (answer){process->rank, number, process_precedence(process)};
  pthread_mutex_unlock(&roll->lock);
  return (cohort_id){number, group.server};
}

/* ---- Names ---- */

/* Ways to tell apart components with one name, in the order in which they are tried. */
typedef enum distinction { BY_POSITION, BY_SERVING, BY_PATH, BY_COUNT, DISTINCTIONS } distinction;

/* What the components with one name have in common. */
typedef struct namesakes {
  const cohort *first;
  bool differ[DISTINCTIONS];
} namesakes;

static char *distinct_name(const char *name, const cohort *group, uint32_t index, distinction way) {
  if (way == BY_POSITION && group->appnum >= 0)
    return format_text("%s#%d", name, group->appnum + 1);
  if (way == BY_SERVING && group->server) return format_text("%s servers", name);
  if (way == BY_PATH && group->program) return copy_text(group->program);
  return way == BY_COUNT ? format_text("%s (%u)", name, index + 1) : copy_text(name);
}

static void separate_names(roster *names, const cohort *const *groups, distinction way) {
  table *by_name = table_create(sizeof(namesakes));
  uint32_t count = (uint32_t)names->components.count;
  for (uint32_t i = 0; i < count; i++) {
    const char *name = names->components.items[i].name;
    namesakes *same = table_at(by_name, name, strlen(name));
    if (!same->first) same->first = groups[i];
    same->differ[BY_POSITION] |= groups[i]->appnum != same->first->appnum;
    same->differ[BY_SERVING] |= groups[i]->server != same->first->server;
    same->differ[BY_PATH] = same->differ[BY_COUNT] = groups[i] != same->first;
  }
  for (uint32_t i = 0; i < count; i++) {
    const char **name = &names->components.items[i].name;
    const namesakes *same = table_at(by_name, *name, strlen(*name));
    if (same->differ[way])
      *name = table_take_text(names->roll->texts, distinct_name(*name, groups[i], i, way));
  }
  table_destroy(by_name);
}

static bool check_server_names(const roster *names) {
  enum { MOST_LISTED = 20 };
  const roll_call *roll = names->roll;
  VECTOR_EACH (name, roll->options->server_names) {
    bool found = false;
    for (uint32_t i = 0; i < table_count(roll->cohorts); i++)
      found |= answers_to(table_value(roll->cohorts, i), *name);
    if (found) continue;
    text_builder list;
    FILE *out = text_begin(&list);
    for (size_t i = 0; i < names->components.count && i < MOST_LISTED; i++)
      fprintf(out, "%s%s", i ? ", " : "", names->components.items[i].name);
    message("--servers names '%s', which is no component; this run has %s", *name, text_end(&list));
    free(list.text);
    return false;
  }
  return true;
}

/* ---- Places ---- */

/* Ranks without a record still have their places: those that --components lists, and else those
 * between two ranks of one component. `last` is the component's previous rank. */
static int place_in_component(const roster_options *options, int rank, const roster_place *last,
                              bool follows_last) {
  const component_choice *choice = choice_for(options, rank);
  if (!choice) return last ? last->component_rank + (follows_last ? rank - last->rank : 1) : 0;
  int place = 0;
  const rank_range *range = choice->ranks.items;
  for (; range->last < rank; range++) place += range->last - range->first + 1;
  return place + rank - range->first;
}

static int by_rank(const void *left, const void *right) {
  const answer *a = left, *b = right;
  return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->precedence, b->precedence);
}

bool roster_finish(roster *names) {
  roll_call *roll = names->roll;
  uint32_t count = table_count(roll->cohorts);
  names->component_of = allocate(count, sizeof *names->component_of);
  const cohort **groups = allocate(count, sizeof *groups); /* by component */
  roster_place *last = allocate(count, sizeof *last);      /* by cohort */
  bool *seen = allocate(count, sizeof *seen);
  VECTOR_SORT(roll->answers, by_rank);
  VECTOR_EACH (each, roll->answers) {
    uint32_t number = each->cohort;
    if (!seen[number]) {
      const cohort *group = groups[names->components.count] = table_value(roll->cohorts, number);
      names->component_of[number] = (uint32_t)names->components.count;
      *VECTOR_ADD(names->components) = (roster_component){group->name, .server = group->server};
    }
    bool first = each == roll->answers.items;
    int place = place_in_component(roll->options, each->rank, seen[number] ? &last[number] : NULL,
                                   !first && each[-1].cohort == number);
    seen[number] = true;
    last[number] = (roster_place){each->rank, place, names->component_of[number]};
    if (first || each[-1].rank != each->rank) *VECTOR_ADD(names->places) = last[number];
    rank_list_add(&names->components.items[last[number].component].members, each->rank, each->rank);
  }
  for (distinction way = 0; way < DISTINCTIONS; way++) separate_names(names, groups, way);
  free((void *)groups);
  free(last);
  free(seen);
  return check_server_names(names);
}

static int compare_rank(const void *rank, const void *place) {
  return COMPARE(*(const int *)rank, ((const roster_place *)place)->rank);
}

const roster_place *roster_find(const roster *names, int rank) {
  const roster_place *places = names->places.items;
  if (!names->places.count) return NULL;
  if ((size_t)rank < names->places.count && places[rank].rank == rank) return &places[rank];
  return bsearch(&rank, places, names->places.count, sizeof *places, compare_rank);
}

const char *roster_component_name(const roster *names, int rank) {
  const roster_place *place = roster_find(names, rank);
  return place ? names->components.items[place->component].name : NULL;
}
