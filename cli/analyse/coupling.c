/* What it costs that components wait for each other, and which split of the ranks would cost less.
 */
#include "cli/analyse/split.h"
#include "cli/analyse/steps.h"

/* Components may seem to take turns for this share of a run by its start and its end alone. */
static const double least_turns = 0.05;
/* A component may be a server if it spends this share of its time in MPI. */
static const double idle_share = 0.9;

void charge_component(hash_table *waits, uint32_t waiter, uint32_t awaited, double seconds) {
  uint32_t key[] = {waiter, awaited};
  if (waiter != awaited && seconds > 0) *(double *)table_at(waits, key, sizeof key) += seconds;
}

static int longest_first(const void *left, const void *right) {
  const component_wait *a = left, *b = right;
  return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds)
                                  : COMPARE(a->component, b->component);
}

void list_component_waits(hash_table *waits, profile *model, bool traced) {
  for (uint32_t i = 0; i < table_count(waits); i++) {
    const uint32_t *key = table_key(waits, i, NULL);
    component_profile *waiter = &model->components.items[key[0]];
    component_waits *list = traced ? &waiter->traced_waits : &waiter->waits_for;
    if (!waiter->load.ranks) continue;
    *VECTOR_ADD(*list) =
        (component_wait){key[1], *(double *)table_value(waits, i) / waiter->load.ranks};
  }
  VECTOR_EACH (component, model->components) {
    VECTOR_SORT(*(traced ? &component->traced_waits : &component->waits_for), longest_first);
  }
  table_destroy(waits);
}

static double longest_outside(const load_profile *load) {
  return load->ranks ? fmax(0, load->communication * load->longest_seconds) : 0;
}

/* The set-up is left out only if every rank says where it ends. */
static bool knows_setup(const profile *model) {
  return model->phases.run.ranks == model->load.ranks;
}

/* The busy time may be too low, as a wait in a collective is laid on other components even if a
 * rank of this one was late. But no component is faster than its most loaded rank. */
static double needed_seconds(const profile *model, const component_profile *component) {
  if (!knows_setup(model)) return fmax(component->busy_seconds, longest_outside(&component->load));
  return fmax(component->busy_seconds - longest_outside(&component->phases.setup),
              longest_outside(&component->phases.run));
}

/* Side by side, the run is as long as the bottleneck needs. What it takes beyond that is time in
 * which other components work and the bottleneck does not. */
static void measure_turns(profile *model) {
  coupling_profile *coupling = &model->coupling;
  double sum = 0, work = 0;
  VECTOR_EACH (component, model->components) {
    if (!does_work(component)) continue;
    sum += component->needed_seconds;
    work += component->needed_seconds * component->load.ranks;
  }
  double longest = model->components.items[coupling->bottleneck].needed_seconds;
  double seconds = (knows_setup(model) ? &model->phases.run : &model->load)->longest_seconds;
  double turns = fmax(0, fmin(seconds, sum) - longest);
  if (turns < least_turns * seconds) turns = 0;
  coupling->turn_share = turns > 0 ? turns / (sum - longest) : 0;
  coupling->in_turn = coupling->turn_share > 0.5;
  coupling->overlapped_seconds = model->load.longest_seconds - turns;
  coupling->shared_seconds = coupling->overlapped_seconds - longest + work / model->load.ranks;
}

/* One run cannot show how a component scales, so this takes each to scale perfectly. */
static void suggest_split(profile *model) {
  rank_split split = {0};
  VECTOR_EACH (component, model->components) {
    if (!does_work(component)) continue;
    int ranks = component->load.ranks;
    *VECTOR_ADD(split) = (split_share){.parallel_seconds = component->needed_seconds * ranks,
                                       .ranks = ranks,
                                       .least_ranks = 1,
                                       .most_ranks = model->load.ranks};
  }
  double gain = split_improve(&split, model->coupling.turn_share);
  if (gain > 0) model->coupling.suggested_seconds = model->load.longest_seconds - gain;
  size_t next = 0;
  VECTOR_EACH (component, model->components) {
    if (gain > 0 && does_work(component) && next < split.count)
      component->suggested_ranks = split.items[next++].suggested_ranks;
  }
  free(split.items);
}

static void find_busy_time(const profile *model, component_profile *component) {
  VECTOR_EACH (wait, component->waits_for) {
    if (!model->components.items[wait->component].server)
      component->waiting_seconds += wait->seconds;
  }
  const load_profile *load = &component->load;
  component->waiting_seconds =
      fmin(component->waiting_seconds, ratio(load->mpi_seconds, load->ranks));
  component->busy_seconds = load->mean_seconds - component->waiting_seconds;
  component->needed_seconds = needed_seconds(model, component);
  double others_share =
      ratio(model->load.mpi_seconds - load->mpi_seconds, model->load.seconds - load->seconds);
  component->seems_server = does_work(component) && load->mpi_share >= idle_share &&
                            others_share < idle_share && 2 * load->ranks <= model->load.ranks;
}

/* A coupler idles as a server does, but others wait for it, and for little else. */
static void rule_out_relay(profile *model, const component_profile *waiter) {
  if (!waiter->waits_for.count || waiter->load.mpi_share >= idle_share) return;
  const component_wait *longest = waiter->waits_for.items;
  if (longest->seconds > 0.75 * waiter->waiting_seconds &&
      longest->seconds > 0.25 * waiter->load.longest_seconds)
    model->components.items[longest->component].seems_server = false;
}

void coupling_analyse(profile *model) {
  model->coupling = (coupling_profile){NAN, NO_ID, NAN, NAN, NAN, NAN, false};
  const component_profile *busiest = NULL;
  int components = 0;
  double work = 0;
  VECTOR_EACH (component, model->components) {
    find_busy_time(model, component);
    if (!does_work(component)) continue;
    components++;
    work += component->busy_seconds * component->load.ranks;
    if (!busiest || component->needed_seconds > busiest->needed_seconds) busiest = component;
  }
  VECTOR_EACH (component, model->components) rule_out_relay(model, component);
  if (components < 2 || !(work > 0)) return;
  model->coupling.cost = fmax(0, 1 - work / (model->load.longest_seconds * model->load.ranks));
  model->coupling.bottleneck = (uint32_t)(busiest - model->components.items);
  measure_turns(model);
  suggest_split(model);
}
