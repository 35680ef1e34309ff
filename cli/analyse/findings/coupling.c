/* One component keeps the others waiting. */
#include "cli/analyse/findings/findings.h"

static const char *split_advice(profile *model) {
  enum { MOST_LISTED = 8 };
  if (isnan(model->coupling.suggested_seconds) || model->components.count > MOST_LISTED) return "";
  text_builder split;
  FILE *out = text_begin(&split);
  const char *separator = "";
  VECTOR_EACH (component, model->components) {
    if (!component->suggested_ranks) continue;
    fprintf(out, "%s%s %d", separator, component->name, component->suggested_ranks);
    separator = ", ";
  }
  const char *advice =
      profile_text(model,
                   " Estimate, assuming that each scales perfectly: with the ranks split as %s, "
                   "the run takes %s.",
                   text_end(&split), human_seconds(model->coupling.suggested_seconds).text);
  free(split.text);
  return advice;
}

void find_coupling(profile *model) {
  double seconds = model->coupling.cost * model->load.longest_seconds;
  /* A selection may lack the very ranks that hold the job back. */
  if (omits_ranks(model) || !matters_to_run(model, seconds)) return;
  const component_profile *slowest = &model->components.items[model->coupling.bottleneck];
  const component_profile *waiter = NULL;
  double longest = 0;
  bool measured = model->trace.waiting_is_measured;
  VECTOR_EACH (component, model->components) {
    const component_waits *waits = measured ? &component->traced_waits : &component->waits_for;
    VECTOR_EACH (wait, *waits) {
      if (component->server || wait->component != model->coupling.bottleneck ||
          wait->seconds <= longest)
        continue;
      longest = wait->seconds;
      waiter = component;
    }
  }
  const char *how = matters_to_run(model, longest)
                        ? profile_text(model, "%s waits %s%s for it", waiter->name,
                                       measured ? "" : "up to ", human_seconds(longest).text)
                        : profile_text(model, "it is busy for %s, the longest of all",
                                       human_seconds(slowest->busy_seconds).text);
  add_finding(model, "coupling", "components", seconds, "%s holds the job back: %s.%s",
              slowest->name, how, split_advice(model))
      ->row = model->coupling.bottleneck;
}
