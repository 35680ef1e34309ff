/* Follows each component, region, routine and MPI function through the runs. */
#include <string.h>

#include "cli/analyse/scaling/steps.h"

/* A part stops scaling if it loses this share of the last run's time. */
static const double least_loss = 0.03;

const char *part_kind_name(part_kind kind) {
  static const char *const names[] = {[PART_REGION] = "region",
                                      [PART_ROUTINE] = "routine",
                                      [PART_COMPONENT] = "component",
                                      [PART_FUNCTION] = "function"};
  return names[kind];
}

/* One run, while its parts are added. */
typedef struct part_source {
  scaling *study;
  hash_table *keys; /* numbers the study's parts */
  size_t index;
  const profile *model;
} part_source;

static const char *label_of(scaling *study, const scaling_part *part) {
  bool labelled = part->kind < PART_COMPONENT && is_coupled(last_run(study)->model);
  char *name = part->path.count ? region_path_text(part->path) : copy_text(part->name);
  char *label = format_text("%s%s%s", labelled ? part->component : "", labelled ? ": " : "", name);
  free(name);
  return table_take_text(study->texts, label);
}

/* The number of a part, which is added if it is new. A region is known by its `parent` too. */
static uint32_t part_number(const part_source *from, scaling_part part, uint32_t parent) {
  scaling *study = from->study;
  const char *component = part.component ? part.component : "";
  char *key = format_text("%d %u %zu %s%s", (int)part.kind, parent, strlen(component), component,
                          part.name);
  uint32_t number = table_intern(from->keys, key, strlen(key));
  free(key);
  if (number < study->parts.count) return number;
  part.label = label_of(study, &part);
  part.times = allocate(study->runs.count, sizeof *part.times);
  for (size_t i = 0; i < study->runs.count; i++) part.times[i].seconds = NAN;
  *VECTOR_ADD(study->parts) = part;
  return number;
}

static void add_time(const part_source *from, uint32_t number, part_time more) {
  part_time *time = &from->study->parts.items[number].times[from->index];
  if (!isnan(time->seconds)) {
    more.seconds += time->seconds;
    more.judged_seconds += time->judged_seconds;
  }
  *time = more;
}

static scaling_part part_in(const part_source *from, size_t component, part_kind kind,
                            const char *name) {
  const char *owner = studied_name(from->study, from->model, component);
  return (scaling_part){kind, name ? name : owner, .component = owner};
}

static int ranks_of(const part_source *from, uint32_t component) {
  return from->model->components.items[component].load.ranks;
}

/* A server waits by design, and has no parts. */
static bool counts(const part_source *from, uint32_t component) {
  return does_work(&from->model->components.items[component]);
}

static void add_components(const part_source *from) {
  for (uint32_t i = 0; is_coupled(from->model) && i < from->model->components.count; i++) {
    if (!counts(from, i)) continue;
    double seconds = from->model->components.items[i].busy_seconds;
    add_time(from, part_number(from, part_in(from, i, PART_COMPONENT, NULL), NO_ID),
             (part_time){seconds, seconds, ranks_of(from, i)});
  }
}

/* Work that one rank does for all has a mean that scales perfectly. Its busiest rank shows it. */
static void add_regions(const part_source *from) {
  const profile *model = from->model;
  uint32_t *number_of = allocate(model->regions.count, sizeof *number_of);
  for (size_t i = 0; i < model->regions.count; i++) {
    const region_profile *region = &model->regions.items[i];
    if (!counts(from, region->component)) continue;
    scaling_part part = part_in(from, region->component, PART_REGION, region->name);
    part.path = region->path;
    number_of[i] =
        part_number(from, part, region->parent == NO_ID ? NO_ID : number_of[region->parent]);
    add_time(from, number_of[i],
             (part_time){region->mean_self_seconds, region->max_work_seconds,
                         ranks_of(from, region->component)});
  }
  free(number_of);
}

static void add_routines(const part_source *from) {
  VECTOR_EACH (routine, from->model->sampled.routines) {
    if (!routine->samples || !counts(from, routine->component)) continue;
    uint32_t number =
        part_number(from, part_in(from, routine->component, PART_ROUTINE, routine->name), NO_ID);
    add_time(from, number,
             (part_time){routine->mean_seconds, routine->max_seconds,
                         ranks_of(from, routine->component)});
    if (from->model == last_run(from->study)->model)
      from->study->parts.items[number].samples += routine->samples;
  }
}

static void add_functions(const part_source *from) {
  VECTOR_EACH (each, from->model->calls) {
    double seconds = each->total.mean_seconds;
    if (!in_window(each->kind) || !(seconds > 0)) continue;
    add_time(from, part_number(from, (scaling_part){PART_FUNCTION, .name = each->function}, NO_ID),
             (part_time){seconds, seconds, from->model->run.ranks});
  }
}

/* A part should speed up with its own ranks. One that got no more holds the job back just as one
 * that cannot use them, and so is measured by the job's. */
static void judge_part(const scaling *study, scaling_part *part) {
  const profile *first = study->runs.items[0].model, *last = last_run(study)->model;
  const part_time *before = part->times, *after = &part->times[study->runs.count - 1];
  double growth = before->ranks && after->ranks && before->ranks != after->ranks
                      ? ratio(after->ranks, before->ranks)
                      : ratio(last->run.ranks, first->run.ranks);
  bool is_routine = part->kind == PART_ROUTINE;
  bool measured = !is_routine || (first->sampled.ranks && last->sampled.ranks);
  part->lost_seconds =
      measured ? after->judged_seconds - before->judged_seconds / (study->weak ? 1 : growth) : NAN;
  part->lost_share = ratio(part->lost_seconds, last->run.seconds);
  part->stops_scaling = part->lost_share >= least_loss && last->run.ranks > first->run.ranks &&
                        (!is_routine || part->samples >= FEWEST_TELLING_SAMPLES);
}

static double loss_of(const scaling_part *part) {
  return isnan(part->lost_seconds) ? -INFINITY : part->lost_seconds;
}

static int most_to_blame_first(const void *left, const void *right) {
  const scaling_part *a = left, *b = right;
  int order = COMPARE(b->stops_scaling, a->stops_scaling);
  if (!order && a->stops_scaling) order = COMPARE(a->kind, b->kind);
  if (!order) order = COMPARE(loss_of(b), loss_of(a));
  return order ? order : strcmp(a->label, b->label);
}

void list_parts(scaling *study) {
  hash_table *keys = table_create(0);
  for (size_t i = 0; i < study->runs.count; i++) {
    const part_source from = {study, keys, i, study->runs.items[i].model};
    add_components(&from);
    add_regions(&from);
    add_routines(&from);
    add_functions(&from);
  }
  table_destroy(keys);
  VECTOR_EACH (part, study->parts) judge_part(study, part);
  VECTOR_SORT(study->parts, most_to_blame_first);
}
