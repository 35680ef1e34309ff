/* Puts a scaling study into sentences. */
#include "cli/analyse/scaling/steps.h"
#include "cli/support/units.h"

/* Takes `text`. */
static void add_verdict(scaling *study, const char *kind, char *text) {
  *VECTOR_ADD(study->verdicts) = (scaling_verdict){kind, table_take_text(study->texts, text)};
}

static void judge_efficiency(scaling *study) {
  const scaling_run *first = study->runs.items, *last = last_run(study);
  if (first->model->run.ranks == last->model->run.ranks) return;
  add_verdict(
      study, "efficiency",
      format_text("From %s to %s, %s speed-up is %s, and the efficiency %s.", first->label,
                  last->label, study->weak ? "with a problem that grows, the scaled" : "the",
                  human_number(last->speedup).text, human_percent(last->efficiency).text));
}

static void blame_part(scaling *study, const scaling_part *part) {
  const scaling_run *first = study->runs.items, *last = last_run(study);
  add_verdict(
      study, "part",
      format_text("The %s %s stops scaling: %s %s on %s, and %s on %s. That is %s more than "
                  "perfect scaling, or %s of the run.",
                  part_kind_name(part->kind), part->label,
                  part->kind < PART_COMPONENT ? "its busiest rank computes for" : "it takes",
                  human_seconds(part->times[0].judged_seconds).text, first->label,
                  human_seconds(part->times[study->runs.count - 1].judged_seconds).text,
                  last->label, human_seconds(part->lost_seconds).text,
                  human_percent(part->lost_share).text));
}

static void blame_worst_of_each_kind(scaling *study) {
  VECTOR_EACH (part, study->parts) {
    if (part->stops_scaling && (part == study->parts.items || part[-1].kind != part->kind))
      blame_part(study, part);
  }
}

/* Of the runs with the most ranks. */
static const scaling_run *fastest_large_run(const scaling *study) {
  const scaling_run *best = last_run(study);
  VECTOR_EACH (each, study->runs) {
    if (each->model->run.ranks == best->model->run.ranks &&
        each->model->run.seconds < best->model->run.seconds)
      best = each;
  }
  return best;
}

static void print_split(FILE *out, const scaling_run *each) {
  const profile *model = each->model;
  const char *separator = "By the fits, with the ranks split as ";
  for (size_t i = 0; i < model->components.count; i++) {
    if (!each->suggested_ranks[i]) continue;
    fprintf(out, "%s%s %d", separator, model->components.items[i].name, each->suggested_ranks[i]);
    separator = ", ";
  }
  fprintf(out, ", the run takes %s, and not %s as on %s.",
          human_seconds(each->suggested_seconds).text, human_seconds(model->run.seconds).text,
          each->label);
}

static void advise_split(scaling *study) {
  const scaling_run *best = fastest_large_run(study);
  text_builder advice;
  FILE *out = text_begin(&advice);
  if (best->model->coupling.in_turn) fputs("The components run in turn. ", out);
  if (best->suggested_ranks)
    print_split(out, best);
  else
    fprintf(out, "By the fits, no split is sure to be faster than %s.", best->label);
  VECTOR_EACH (fit, study->fits) {
    if (fit->error <= MOST_FIT_ERROR) continue;
    fprintf(out, " %s keeps its ranks, as %s.", fit->name,
            isnan(fit->error) ? "it was measured at one size only" : "no curve fits its times");
  }
  add_verdict(study, "split", text_end(&advice));
}

void add_verdicts(scaling *study) {
  judge_efficiency(study);
  blame_worst_of_each_kind(study);
  if (study->fits.count) advise_split(study);
}
