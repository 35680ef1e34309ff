#include "cli/analyse/named_changes.h"

#include <string.h>

/* `name` without a leading "COMPONENT:". */
static const char *within_component(const char *name, const char *component) {
  size_t length = strlen(component);
  if (strncmp(name, component, length) != 0 || name[length] != ':') return name;
  return name + length + 1 + (name[length + 1] == ' ');
}

/* Takes `label`. */
static named_change *change_for(named_changes *found, char *label) {
  VECTOR_EACH (each, *found) {
    if (strcmp(each->label, label) != 0) continue;
    free(label);
    return each;
  }
  named_change *added = VECTOR_ADD(*found);
  added->label = label;
  return added;
}

static named_change *add_row(named_changes *found, const comparison *result, const char *kind,
                             const char *name, const change *row) {
  bool coupled = row->component && result->components.count > 1;
  named_change *sum =
      change_for(found, format_text("the %s %s%s%s", kind, name, coupled ? " of " : "",
                                    coupled ? row->component : ""));
  for (int side = BEFORE; side <= AFTER; side++)
    sum->seconds[side] += row->path.count ? row->runs[side].total_seconds : row->runs[side].seconds;
  return sum;
}

/* A region within one of the same name is in that one's time already. */
static bool names_region(const char *name, const change *row) {
  char *path = region_path_text(row->path);
  bool is_path = !strcmp(name, path);
  free(path);
  size_t depth = 0;
  while (depth < row->path.count && strcmp(name, row->path.items[depth]) != 0) depth++;
  return is_path || depth + 1 == row->path.count;
}

/* A timer that was renamed must not pass for one that became free. */
static void doubt_what_is_gone(named_changes *found) {
  VECTOR_EACH (each, *found) {
    if (each->seconds[BEFORE] > 0 && each->seconds[AFTER] == 0)
      each->doubt = "the second run does not have";
  }
}

static void add_routines(named_changes *found, const comparison *result, const char *name) {
  VECTOR_EACH (row, result->routines) {
    if (strcmp(within_component(name, row->component), row->name) != 0) continue;
    named_change *routine = add_row(found, result, "routine", row->name, row);
    if (row->runs[BEFORE].samples + row->runs[AFTER].samples < FEWEST_TELLING_SAMPLES)
      routine->doubt = "has too few samples";
  }
}

named_changes changes_named(const comparison *result, const char *name) {
  named_changes found = {0};
  VECTOR_EACH (row, result->components) {
    if (!strcmp(name, row->name)) add_row(&found, result, "component", name, row);
  }
  VECTOR_EACH (row, result->regions) {
    const char *own = within_component(name, row->component);
    if (names_region(own, row)) add_row(&found, result, "region", own, row);
  }
  doubt_what_is_gone(&found);
  /* A timer often has the name of the routine that it times, and is exact. */
  if (!found.count) add_routines(&found, result, name);
  VECTOR_EACH (row, result->functions) {
    if (!strcasecmp(name, row->name)) add_row(&found, result, "function", row->name, row);
  }
  return found;
}

void named_changes_free(named_changes *changes) {
  VECTOR_EACH (each, *changes) free(each->label);
  free(changes->items);
}
