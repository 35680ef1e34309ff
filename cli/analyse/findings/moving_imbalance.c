/* Each rank's total is alike, but at any one time some rank has more to do than the others. */
#include "cli/analyse/findings/findings.h"

/* Work varies a little by chance, so this needs more than other findings. */
static const double least_share = 0.1, least_seconds = 0.05;

/* "rank 0 from step 1, rank 1 from step 11, and so on". A stretch that is nearly even has no say.
 */
static const char *list_turns(profile *model, const component_course *own, double mean_excess) {
  enum { MOST_LISTED = 3 };
  text_builder list;
  FILE *out = text_begin(&list);
  int turns = 0, holder = RANK_NONE;
  VECTOR_EACH (load, own->stretches) {
    double excess = load->most_outside_seconds - ratio(load->outside_seconds, load->ranks);
    if (load->most_loaded_rank == holder || !(excess >= mean_excess / 2)) continue;
    holder = load->most_loaded_rank;
    if (turns++ >= MOST_LISTED) continue;
    fprintf(out, "%srank %s from %s%s", turns > 1 ? ", " : "", rank_name(model, holder),
            load->first_step ? "step " : "",
            (load->first_step ? plain_count(load->first_step) : human_seconds(load->start)).text);
  }
  if (turns > MOST_LISTED) fprintf(out, ", and so on for %d turns", turns);
  return table_take_text(model->texts, text_end(&list));
}

/* Ranks that are now and then without a CPU also take turns at being the slowest. */
static double explained_by_queueing(const profile *model, uint32_t component) {
  double sum = 0, most = 0;
  VECTOR_EACH (rank, model->ranks) {
    if (rank->component != component) continue;
    sum += fmax(0, rank->usage.outside.queued);
    most = fmax(most, rank->usage.outside.queued);
  }
  return fmin(sum, 2 * most);
}

static void examine_component(profile *model, uint32_t index) {
  const component_profile *component = &model->components.items[index];
  const component_course *own = &component->course;
  if (component->server || component->load.ranks < 2 || !own->stretches.count) return;
  double paced = 0, even = 0;
  VECTOR_EACH (load, own->stretches) {
    paced += load->most_outside_seconds;
    even += load->ranks ? load->outside_seconds / load->ranks : 0;
  }
  double lost = fmin(paced, component->load.longest_seconds) - own->most_outside_seconds;
  double weight = (double)component->load.ranks / model->load.ranks;
  double certain = (lost - explained_by_queueing(model, index)) * weight;
  if (certain < fmax(least_seconds, least_share * model->load.longest_seconds)) return;
  bool by_steps = own->stretches.items->first_step != 0;
  add_finding(
      model, "moving_imbalance", by_steps ? "steps" : "intervals", lost * weight,
      "The heavy work%s moves from rank to rank, so the totals hide it: %s. At any one time "
      "the load balance is %s. Sharing it out would save %s%s, %s of the run, assuming that "
      "the ranks need not wait for each other's results.",
      of_component(model, index),
      list_turns(model, own, (paced - even) / (double)own->stretches.count),
      human_percent(even / paced).text, human_seconds(lost * weight).text,
      is_coupled(model) ? " on the job's mean rank" : "", share_of_run(model, lost * weight).text);
}

void find_moving_imbalance(profile *model) {
  for (uint32_t i = 0; i < model->components.count; i++) examine_component(model, i);
}
