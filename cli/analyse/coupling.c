/* What it costs that components wait for each other, and which split of the ranks would cost less.
 */
#include "cli/analyse/steps.h"

/* A split is worth suggesting if it takes this share off the busiest component's time. */
static const double least_gain = 0.05;
/* A component may be a server if it spends this share of its time in MPI. */
static const double idle_share = 0.9;

void charge_component(table *waits, uint32_t waiter, uint32_t awaited, double seconds) {
  uint32_t key[] = {waiter, awaited};
  if (waiter != awaited && seconds > 0) *(double *)table_at(waits, key, sizeof key) += seconds;
}

static int longest_first(const void *left, const void *right) {
  const component_wait *a = left, *b = right;
  return a->seconds != b->seconds ? COMPARE(b->seconds, a->seconds)
                                  : COMPARE(a->component, b->component);
}

void list_component_waits(table *waits, profile *model, bool traced) {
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

static bool works(const component_profile *component) {
  return !component->server && component->load.ranks > 0;
}

static double work_of(const component_profile *component) {
  return component->busy_seconds * component->load.ranks;
}

static double suggested_time(const component_profile *component) {
  return work_of(component) / component->suggested_ranks;
}

static component_profile *slowest_as_suggested(const profile *model) {
  component_profile *slowest = NULL;
  VECTOR_EACH (component, model->components) {
    if (works(component) && (!slowest || suggested_time(component) > suggested_time(slowest)))
      slowest = component;
  }
  return slowest;
}

/* Assumes that a component's time is its work divided by its ranks. Each starts with less than its
 * due, and then the slowest gets the next rank. */
static void suggest_split(profile *model, int components, double work) {
  int spare = model->load.ranks, shared = model->load.ranks - components;
  VECTOR_EACH (component, model->components) {
    if (!works(component)) continue;
    component->suggested_ranks = (int)fmax(1, ceil(work_of(component) / work * shared));
    spare -= component->suggested_ranks;
  }
  for (; spare > 0; spare--) slowest_as_suggested(model)->suggested_ranks++;

  double now = model->components.items[model->coupling.bottleneck].busy_seconds;
  double gain = now - suggested_time(slowest_as_suggested(model));
  if (gain >= least_gain * now) {
    model->coupling.suggested_seconds = model->load.longest_seconds - gain;
    return;
  }
  VECTOR_EACH (component, model->components) component->suggested_ranks = 0;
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
  double others_share =
      ratio(model->load.mpi_seconds - load->mpi_seconds, model->load.seconds - load->seconds);
  component->seems_server = works(component) && load->mpi_share >= idle_share &&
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
  model->coupling = (coupling_profile){NAN, NO_ID, NAN};
  const component_profile *busiest = NULL;
  int components = 0;
  double work = 0;
  VECTOR_EACH (component, model->components) {
    find_busy_time(model, component);
    if (!works(component)) continue;
    components++;
    work += work_of(component);
    if (!busiest || component->busy_seconds > busiest->busy_seconds) busiest = component;
  }
  VECTOR_EACH (component, model->components) rule_out_relay(model, component);
  if (components < 2 || !(work > 0)) return;
  model->coupling.cost = fmax(0, 1 - work / (model->load.longest_seconds * model->load.ranks));
  model->coupling.bottleneck = (uint32_t)(busiest - model->components.items);
  suggest_split(model, components, work);
}
