/* One component keeps the others waiting, or they take turns. */
#include "cli/analyse/findings/findings.h"

static const char *split_advice(profile *model) {
  enum { MOST_LISTED = 8 };
  if (isnan(model->coupling.suggested_seconds))
    return model->coupling.turn_share > 0 ? " No other split of the ranks is sure to help." : "";
  if (model->components.count > MOST_LISTED) return "";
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

static const char *turn_advice(profile *model) {
  const coupling_profile *coupling = &model->coupling;
  if (!(coupling->turn_share > 0)) return "";
  return profile_text(model,
                      " %sIf they overlapped, as with a lag in the coupling, the run would take "
                      "%s; if each ran on all the cores and scaled perfectly, %s.",
                      coupling->in_turn ? "" : "The components partly take turns. ",
                      human_seconds(coupling->overlapped_seconds).text,
                      human_seconds(coupling->shared_seconds).text);
}

static const char *evidence_against_bottleneck(profile *model) {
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
  if (waiter && matters_to_run(model, longest))
    return profile_text(model, "%s waits %s%s for it", waiter->name, measured ? "" : "up to ",
                        human_seconds(longest).text);
  return profile_text(
      model, "it is busy for %s, the longest of all",
      human_seconds(model->components.items[model->coupling.bottleneck].needed_seconds).text);
}

void find_coupling(profile *model) {
  double seconds = model->coupling.cost * model->load.longest_seconds;
  /* A selection may lack the very ranks that hold the job back. */
  if (omits_ranks(model) || !matters_to_run(model, seconds)) return;
  const char *slowest = component_name(model, model->coupling.bottleneck);
  const char *verdict =
      model->coupling.in_turn
          ? profile_text(model, "The components run in turn, and %s takes the longest", slowest)
          : profile_text(model, "%s holds the job back", slowest);
  add_finding(model, "coupling", "components", seconds,
              "%s: %s. The mean rank loses %s to the coupling.%s%s", verdict,
              evidence_against_bottleneck(model), human_seconds(seconds).text, turn_advice(model),
              split_advice(model))
      ->row = model->coupling.bottleneck;
}
