/* One rank of a component computes for longer than the others. */
#include "cli/analyse/findings/findings.h"

/* Names the region that explains most of a rank's excess, if one does. */
static const char *uneven_region(profile *model, const component_profile *component, int rank,
                                 double excess) {
  const region_profile *worst = NULL;
  double most = excess / 2;
  VECTOR_EACH (region, model->regions) {
    if (&model->components.items[region->component] != component || region->max_work_rank != rank)
      continue;
    double spread = region->max_work_seconds - region->work_seconds / component->load.ranks;
    if (spread <= most) continue;
    most = spread;
    worst = region;
  }
  return worst ? profile_text(model, ", mostly in %s", worst->name) : "";
}

static void examine_component(profile *model, const component_profile *component) {
  const load_profile *load = &component->load;
  if (component->server || load->ranks < 2) return;
  const rank_profile *busiest = &model->ranks.items[load->most_loaded];
  double excess = busiest->outside_seconds - load->mean_outside_seconds;
  double seconds = excess * load->ranks / model->load.ranks;
  if (!matters_to_run(model, seconds)) return;
  char *rank = profile_rank_label(model, busiest->rank);
  add_finding(
      model, "imbalance", "ranks", seconds,
      "Work is uneven: rank %s computes %s longer than %s mean%s. That is %s of the run.", rank,
      human_seconds(excess).text, model->components.count > 1 ? "its component's" : "the",
      uneven_region(model, component, busiest->rank, excess), share_of_run(model, excess).text)
      ->row = load->most_loaded;
  free(rank);
}

void find_imbalance(profile *model) {
  VECTOR_EACH (component, model->components) examine_component(model, component);
}
