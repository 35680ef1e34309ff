/* Some work on the critical path takes longer there than on the average rank. */
#include "cli/analyse/findings/findings.h"

/* What the path spends on some work beyond a rank's mean is what spreading it evenly would save. */
void find_critical_path(profile *model) {
  const path_profile *worst = NULL;
  double excess = 0;
  VECTOR_EACH (part, model->critical_path) {
    if (part->in_mpi || part->seconds - part->mean_seconds <= excess) continue;
    worst = part;
    excess = part->seconds - part->mean_seconds;
  }
  if (!worst || !matters_to_trace(model, excess)) return;
  bool names_owner = model->components.count > 1 && worst->component != NO_ID;
  const char *owner = names_owner ? model->components.items[worst->component].name : NULL;
  const char *region = worst->region ? profile_text(model, " in region %s", worst->region) : "";
  const char *until = !worst->function
                          ? (worst->region ? "" : " outside all regions")
                          : profile_text(model, " before %s at %s", worst->function,
                                         site_position(model, worst->place, worst->callers));
  add_finding(model, "critical_path", "critical_path", excess,
              "%s of the %s length is set by %s%s work%s%s: %s on the critical path, "
              "against %s on the average rank. Spread evenly, it would take %s less.",
              human_percent(worst->share).text,
              model->trace.kept_from > 0 ? "kept stretch's" : "run's", owner ? owner : "the",
              owner ? "'s" : "", region, until, human_seconds(worst->seconds).text,
              human_seconds(worst->mean_seconds).text, human_seconds(excess).text)
      ->row = (uint32_t)(worst - model->critical_path.items);
}
