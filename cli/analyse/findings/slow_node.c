/* All the ranks of one node take longer over their work than the same component's ranks elsewhere.
 */
#include "cli/analyse/findings/findings.h"
#include "cli/analyse/rank_groups.h"

static const double least_factor = 1.1, least_seconds = 0.1;

typedef struct node_times {
  double least, most; /* of a rank outside MPI */
  double queued;      /* the mean part of that */
} node_times;

static node_times measure_node(rank_group node) {
  node_times times = {INFINITY, 0, 0};
  VECTOR_EACH (rank, node) {
    times.least = fmin(times.least, (*rank)->outside_seconds);
    times.most = fmax(times.most, (*rank)->outside_seconds);
    times.queued += fmax(0, (*rank)->usage.outside.queued) / (double)node.count;
  }
  return times;
}

/* The span that holds nearly all of the node's lead over the mean. */
static const char *when_slow(profile *model, const component_profile *component, size_t node) {
  const component_course *own = &component->course;
  double leads[STEP_MARKS + INTERVAL_MARKS], total = 0, sum = 0, from = 0, to = 0;
  for (size_t i = 0; i < own->stretches.count; i++) {
    const stretch_load *load = &own->stretches.items[i];
    const rank_profile *busiest = load->ranks ? profile_rank(model, load->most_loaded_rank) : NULL;
    leads[i] = busiest && busiest->node == node
                   ? load->most_outside_seconds - load->outside_seconds / load->ranks
                   : 0;
    total += leads[i];
  }
  double end = component->load.longest_seconds;
  for (size_t i = 0; i < own->stretches.count; sum += leads[i++]) {
    if (sum <= 0.02 * total) from = own->stretches.items[i].start;
    if (sum < 0.98 * total)
      to = i + 1 < own->stretches.count ? own->stretches.items[i + 1].start : end;
  }
  if (total <= 0) return "";
  if (to - from >= 0.75 * end) return " throughout the run";
  return profile_text(model, " from %s to %s", human_seconds(from).text, human_seconds(to).text);
}

static void report_node(profile *model, uint32_t index, rank_group node, double elsewhere) {
  const component_profile *component = &model->components.items[index];
  node_times times = measure_node(node);
  double excess = times.most - elsewhere;
  double seconds = excess * component->load.ranks / model->load.ranks;
  bool queues = times.queued >= excess / 2;
  /* A passing load on the machine may hit the ranks of one node by chance. */
  bool stands_out = times.least - times.queued >= least_factor * elsewhere ||
                    (times.least >= 1.5 * elsewhere && excess >= 1);
  if (!stands_out || excess < least_seconds || !matters_to_run(model, seconds)) return;
  rank_list ranks = {0};
  VECTOR_EACH (rank, node) rank_list_add(&ranks, (*rank)->rank, (*rank)->rank);
  char *who = rank_list_phrase(&ranks, 4);
  explain_imbalance(model, model->ranks.items[component->load.most_loaded].rank, times.most);
  add_finding(model, "slow_node", "ranks", seconds,
              "Node %s is slow%s: its %s%s spend at least %s outside MPI, and those on other nodes "
              "at most %s%s. Another node would save %s%s, assuming that these ranks have no more "
              "to do than the rest.",
              node.items[0]->host, when_slow(model, component, node.items[0]->node), who,
              of_component(model, index), human_seconds(times.least).text,
              human_seconds(elsewhere).text, queues ? "; something else takes its cores" : "",
              human_seconds(seconds).text, is_coupled(model) ? " on the job's mean rank" : "")
      ->row = (uint32_t)(node.items[0] - model->ranks.items);
  free(who);
  rank_list_free(&ranks);
}

/* With a single rank on it, a slow node cannot be told from uneven work. */
static void examine_component(profile *model, uint32_t index) {
  const component_profile *component = &model->components.items[index];
  if (component->server || !component->load.ranks) return;
  rank_groups nodes = group_by_node(model, index);
  size_t slowest = model->ranks.items[component->load.most_loaded].node;
  rank_group suspect = {0};
  double elsewhere = 0;
  VECTOR_EACH (node, nodes) {
    if (node->items[0]->node == slowest)
      suspect = *node;
    else
      elsewhere = fmax(elsewhere, measure_node(*node).most);
  }
  if (nodes.count > 1 && suspect.count > 1) {
    node_times times = measure_node(suspect);
    if (times.least - elsewhere >= times.most - times.least)
      report_node(model, index, suspect, elsewhere);
  }
  rank_groups_free(&nodes);
}

void find_slow_node(profile *model) {
  if (model->source->node_names.count < 2) return;
  for (uint32_t i = 0; i < model->components.count; i++) examine_component(model, i);
}
