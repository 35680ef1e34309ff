/* The figures of each run, and the order of the steps. */
#include <string.h>

#include "cli/analyse/scaling/steps.h"
#include "cli/support/units.h"

/* Of runs of one size, the one that was started first comes first. */
static int fewest_ranks_first(const void *left, const void *right) {
  const run_facts *a = &((const scaling_run *)left)->model->run;
  const run_facts *b = &((const scaling_run *)right)->model->run;
  return a->ranks != b->ranks ? COMPARE(a->ranks, b->ranks) : COMPARE(a->started_ns, b->started_ns);
}

static char *label_of(const profile *model) {
  enum { MOST_LISTED = 4 };
  text_builder label;
  FILE *out = text_begin(&label);
  if (is_coupled(model) && model->components.count <= MOST_LISTED) {
    VECTOR_EACH (component, model->components)
      fprintf(out, "%s%d", component > model->components.items ? "+" : "", component->load.ranks);
  } else {
    fputs(human_count((uint64_t)model->run.ranks).text, out);
  }
  fprintf(out, " rank%s", plural((uint64_t)model->run.ranks));
  return text_end(&label);
}

static double work_of(const profile *model) {
  return model->load.seconds - model->load.mpi_seconds;
}

static void measure_run(scaling *study, scaling_run *each) {
  const profile *first = study->runs.items[0].model, *model = each->model;
  double growth = ratio(model->run.ranks, first->run.ranks);
  double problem = study->weak ? growth : 1;
  each->label = table_take_text(study->texts, label_of(model));
  each->speedup = problem * ratio(first->run.seconds, model->run.seconds);
  each->efficiency = each->speedup / growth;
  each->computation = problem * ratio(work_of(first), work_of(model));
  each->ideal_seconds = first->run.seconds * problem / growth;
}

static void add_warnings(scaling *study) {
  const scaling_run *first = study->runs.items;
  char *first_name = format_text("run of %s", first->label);
  VECTOR_EACH (each, study->runs) {
    char *name = format_text("run of %s", each->label);
    if (each != first)
      study->programs_differ |=
          warn_of_differences(&study->warnings, first->model, first_name, each->model, name);
    warn_of_gaps(&study->warnings, each->model, name);
    free(name);
  }
  free(first_name);
}

/* Advice needs whole runs of one program. */
static bool bears_advice(const scaling *study) {
  VECTOR_EACH (each, study->runs) {
    if (!ran_to_its_end(each->model) || !(each->model->run.seconds > 0)) return false;
  }
  return !study->programs_differ;
}

scaling scaling_analyse(profile *const *models, size_t count, bool weak) {
  scaling study = {.weak = weak, .texts = table_create(0)};
  for (size_t i = 0; i < count; i++)
    *VECTOR_ADD(study.runs) = (scaling_run){models[i], .suggested_seconds = NAN};
  if (!count) return study;
  VECTOR_SORT(study.runs, fewest_ranks_first);
  VECTOR_EACH (each, study.runs) measure_run(&study, each);
  add_warnings(&study);
  list_parts(&study);
  if (!bears_advice(&study)) return study;
  if (!weak) fit_components(&study);
  add_verdicts(&study);
  return study;
}

void scaling_free(scaling *study) {
  VECTOR_EACH (each, study->runs) free(each->suggested_ranks);
  VECTOR_EACH (part, study->parts) free(part->times);
  FREE_ALL(study->runs.items, study->parts.items, study->fits.items, study->verdicts.items);
  text_list_free(&study->warnings);
  table_destroy(study->texts);
}
