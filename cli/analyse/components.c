/* Divides the ranks into components, and names those. */
#include <stdio.h>
#include <string.h>

#include "cli/analyse/gather.h"
#include "cli/support/text.h"

/* Ranks belong together if they were given one name, or else if they are one program of the job. */
typedef struct cohort {
  char *name;
  char *program; /* NULL if the user gave the name */
  int appnum;
  bool server;
} cohort;

struct component_collector {
  const profile_options *options;
  pthread_mutex_t lock;
  table *cohorts;
};

component_collector *components_create(const profile_options *options) {
  component_collector *collector = allocate(1, sizeof *collector);
  *collector =
      (component_collector){options, PTHREAD_MUTEX_INITIALIZER, table_create(sizeof(cohort))};
  return collector;
}

static const char *chosen_name(const profile_options *options, const process_view *process) {
  VECTOR_EACH (choice, options->components) {
    if (rank_list_contains(&choice->ranks, process->rank)) return choice->name;
  }
  return process->component;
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

void components_add(component_collector *collector, sample *from) {
  const process_view *process = from->process;
  const profile_options *options = collector->options;
  const char *chosen = chosen_name(options, process);
  cohort group = {(char *)(chosen ? chosen : process_component_name(process)),
                  chosen ? NULL : (char *)process->program, -1,
                  rank_list_contains(&options->server_ranks, process->rank)};
  if (!chosen && process->record.appnum >= 0) group.appnum = process->record.appnum % MOST_RANKS;
  VECTOR_EACH (name, options->server_names) group.server |= answers_to(&group, *name);

  char *key = format_text("%d %d %d %s", group.server, !chosen, group.appnum,
                          chosen ? chosen : group.program);
  pthread_mutex_lock(&collector->lock);
  from->cohort = table_intern(collector->cohorts, key, strlen(key));
  from->server = group.server;
  cohort *known = table_value(collector->cohorts, from->cohort);
  if (!known->name)
    *known = (cohort){copy_text(group.name), chosen ? NULL : copy_text(group.program), group.appnum,
                      group.server};
  pthread_mutex_unlock(&collector->lock);
  free(key);
}

/* Ways to tell apart components with one name, in the order in which they are tried. */
typedef enum distinction { BY_POSITION, BY_SERVING, BY_PATH, BY_COUNT, DISTINCTIONS } distinction;

/* What the components with one name have in common. */
typedef struct namesakes {
  const cohort *first;
  bool differ[DISTINCTIONS];
} namesakes;

static const char *distinct_name(profile *model, const cohort *group, uint32_t index,
                                 distinction way) {
  const char *name = model->components.items[index].name;
  if (way == BY_POSITION && group->appnum >= 0)
    return profile_text(model, "%s#%d", name, group->appnum + 1);
  if (way == BY_SERVING && group->server) return profile_text(model, "%s servers", name);
  if (way == BY_PATH && group->program) return profile_text(model, "%s", group->program);
  return way == BY_COUNT ? profile_text(model, "%s (%u)", name, index + 1) : name;
}

static void separate_names(profile *model, const cohort *const *groups, distinction way) {
  table *names = table_create(sizeof(namesakes));
  uint32_t count = (uint32_t)model->components.count;
  for (uint32_t i = 0; i < count; i++) {
    const char *name = model->components.items[i].name;
    namesakes *same = table_at(names, name, strlen(name));
    if (!same->first) same->first = groups[i];
    same->differ[BY_POSITION] |= groups[i]->appnum != same->first->appnum;
    same->differ[BY_SERVING] |= groups[i]->server != same->first->server;
    same->differ[BY_PATH] = same->differ[BY_COUNT] = groups[i] != same->first;
  }
  for (uint32_t i = 0; i < count; i++) {
    const char **name = &model->components.items[i].name;
    const namesakes *same = table_at(names, *name, strlen(*name));
    if (same->differ[way]) *name = distinct_name(model, groups[i], i, way);
  }
  table_destroy(names);
}

static bool check_server_names(const component_collector *collector, const profile *model) {
  VECTOR_EACH (name, collector->options->server_names) {
    bool found = false;
    for (uint32_t i = 0; i < table_count(collector->cohorts); i++)
      found |= answers_to(table_value(collector->cohorts, i), *name);
    if (found) continue;
    text_builder names;
    FILE *out = text_begin(&names);
    for (size_t i = 0; i < model->components.count && i < 20; i++)
      fprintf(out, "%s%s", i ? ", " : "", model->components.items[i].name);
    message("--servers names '%s', which is no component; this run has %s", *name,
            text_end(&names));
    free(names.text);
    return false;
  }
  return true;
}

/* Ranks without a record still have their places: those that --components lists, and else those
 * between two ranks of one component. `last` is the component's previous rank, or null. */
static int place_in_component(const profile_options *options, const rank_profile *rank,
                              const rank_profile *last, bool follows_last) {
  VECTOR_EACH (choice, options->components) {
    if (!rank_list_contains(&choice->ranks, rank->rank)) continue;
    int place = 0;
    VECTOR_EACH (range, choice->ranks) {
      if (rank->rank <= range->last) return place + rank->rank - range->first;
      place += range->last - range->first + 1;
    }
  }
  if (!last) return 0;
  return last->component_rank + (follows_last ? rank->rank - last->rank : 1);
}

uint32_t *components_finish(component_collector *collector, census *everyone, profile *model,
                            bool *refused) {
  uint32_t count = table_count(collector->cohorts);
  uint32_t *component_of = allocate(count, sizeof *component_of);
  const cohort **groups = allocate(count, sizeof *groups);
  const rank_profile **last = allocate(count, sizeof *last);
  VECTOR_EACH (rank, *everyone) {
    if (!last[rank->cohort]) {
      const cohort *group = table_value(collector->cohorts, rank->cohort);
      component_of[rank->cohort] = (uint32_t)model->components.count;
      groups[model->components.count] = group;
      *VECTOR_ADD(model->components) = (component_profile){
          .name = table_text(model->texts, group->name), .server = group->server};
    }
    rank->row.component = component_of[rank->cohort];
    bool follows_last = rank > everyone->items && rank[-1].cohort == rank->cohort;
    rank->row.component_rank =
        place_in_component(collector->options, &rank->row, last[rank->cohort], follows_last);
    last[rank->cohort] = &rank->row;
    rank_list_add(&model->components.items[rank->row.component].members, rank->row.rank,
                  rank->row.rank);
  }
  for (distinction way = 0; way < DISTINCTIONS; way++) separate_names(model, groups, way);
  if (!check_server_names(collector, model)) *refused = true;

  for (uint32_t i = 0; i < count; i++) {
    cohort *group = table_value(collector->cohorts, i);
    free(group->name);
    free(group->program);
  }
  table_destroy(collector->cohorts);
  free(collector);
  free((void *)groups);
  free((void *)last);
  return component_of;
}
