#include "cli/analyse/likeness.h"

#include <string.h>

bool ran_to_its_end(const profile *model) {
  const int *states = model->run.ranks_in_state;
  return states[RANK_RUNNING] + states[RANK_ABORTED] + states[RANK_DIED] == 0 &&
         !model->source->damaged;
}

static bool has_component(const profile *model, const char *name) {
  VECTOR_EACH (component, model->components) {
    if (!strcmp(component->name, name)) return true;
  }
  return false;
}

const char *component_name_in(const profile *reference, const profile *model, uint32_t index) {
  const char *name = model->components.items[index].name;
  if (model->components.count != reference->components.count) return name;
  const char *successor = reference->components.items[index].name;
  return has_component(reference, name) || has_component(model, successor) ? name : successor;
}

void warn_of_gaps(text_list *warnings, const profile *model, const char *name) {
  if (!ran_to_its_end(model))
    *VECTOR_ADD(*warnings) = format_text(
        "The %s did not finish or is damaged, so its times cover only a part of the job.", name);
  VECTOR_EACH (text, model->warnings)
    *VECTOR_ADD(*warnings) = format_text("In the %s: %s", name, *text);
}

/* ---- Programs ---- */

/* The components' names, or the only executable's. The caller frees. */
static char *program_names(const profile *model) {
  if (!is_coupled(model)) {
    char *path = format_text("%.*s", (int)strcspn(model->run.command, " "), model->run.command);
    char *name = copy_text(*path ? base_name(path) : component_name(model, 0));
    free(path);
    return name;
  }
  text_builder names;
  FILE *out = text_begin(&names);
  VECTOR_EACH (component, model->components)
    fprintf(out, "%s%s", component > model->components.items ? " + " : "", component->name);
  return text_end(&names);
}

/* What a place is known by; NULL if it has no such name. */
typedef const char *place_name(const code_place *place);

static const char *file_of(const code_place *place) {
  return place->file ? base_name(place->file) : NULL;
}

static const char *routine_of(const code_place *place) { return place->routine; }

/* Each MPI function with each name of a place that calls it. All programs start and end MPI. */
static hash_table *callers_by(const profile *model, place_name *name_of) {
  hash_table *callers = table_create(0);
  VECTOR_EACH (site, model->sites) {
    const char *name = name_of(site->place);
    if (name && in_window(site->kind))
      table_take_text(callers, format_text("%s %s", site->function, name));
  }
  return callers;
}

/* The callers that two runs have in common, as shares of each one's; NAN if that has none. A run on
 * fewer ranks may lack many of the other's. */
typedef struct overlap {
  double of_fewer, of_more;
} overlap;

static overlap shared_callers(const profile *one, const profile *other, place_name *name_of) {
  hash_table *ours = callers_by(one, name_of), *theirs = callers_by(other, name_of);
  double shared = 0;
  for (uint32_t i = 0; i < table_count(ours); i++) {
    size_t size;
    const void *key = table_key(ours, i, &size);
    shared += table_find(theirs, key, size) != TABLE_ABSENT;
  }
  overlap share = {ratio(shared, fmin(table_count(ours), table_count(theirs))),
                   ratio(shared, fmax(table_count(ours), table_count(theirs)))};
  table_destroy(ours);
  table_destroy(theirs);
  return share;
}

/* A program may be renamed, and two may both be a.out. So the places that call MPI overrule the
 * names, if they clearly speak against them. */
static bool programs_differ(const profile *one, const profile *other, bool named_alike) {
  double by_file = shared_callers(one, other, file_of).of_fewer;
  overlap by_routine = shared_callers(one, other, routine_of);
  if (named_alike)
    return isnan(by_file) ? by_routine.of_fewer < 0.25 : by_file < 0.25 && by_routine.of_more < 0.9;
  return one->components.count != other->components.count ||
         !(by_file >= 0.75 && by_routine.of_fewer >= 0.75);
}

static bool warn_of_programs(text_list *warnings, const profile *one, const char *one_name,
                             const profile *other, const char *other_name) {
  char *ours = program_names(one), *theirs = program_names(other);
  bool named_alike = !strcmp(ours, theirs), differ = programs_differ(one, other, named_alike);
  if (differ)
    *VECTOR_ADD(*warnings) = format_text(
        "These seem to be different programs, so their times say nothing of a change or of "
        "scaling: the %s is of %s, and the %s of %s%s.",
        one_name, ours, other_name, named_alike ? "another " : "", theirs);
  FREE_ALL(ours, theirs);
  return differ;
}

/* ---- Settings ---- */

static const char *setting_of(const profile *model, const char *prefix) {
  VECTOR_EACH (setting, model->run.settings) {
    if (!strncmp(*setting, prefix, strlen(prefix))) return *setting;
  }
  return "";
}

bool warn_of_differences(text_list *warnings, const profile *one, const char *one_name,
                         const profile *other, const char *other_name) {
  bool differ = warn_of_programs(warnings, one, one_name, other, other_name);
  /* The settings that change what is measured. */
  static const char *const settings[] = {
      "callers=", "level=", "pcontrol=", "plugins=", "record=", "trace="};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    const char *ours = setting_of(one, settings[i]), *theirs = setting_of(other, settings[i]);
    if (strcmp(ours, theirs) != 0)
      *VECTOR_ADD(*warnings) = format_text("The %s was recorded with %s, and the %s with %s.",
                                           one_name, ours, other_name, theirs);
  }
  return differ;
}
