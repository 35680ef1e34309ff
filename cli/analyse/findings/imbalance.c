/* One rank of a component is busy for longer than the others. */
#include <string.h>

#include "cli/analyse/findings/activity.h"
#include "cli/analyse/findings/findings.h"

/* Names the region that explains most of a rank's excess, if one does. */
static const char *uneven_region(profile *model, const component_profile *component, int rank,
                                 double excess) {
  const region_profile *worst = NULL;
  double most = excess / 2;
  VECTOR_EACH (region, model->regions) {
    if (&model->components.items[region->component] != component || region->max_work_rank != rank)
      continue;
    double spread = region->max_work_seconds - region->run_work_seconds / component->load.ranks;
    if (spread <= most) continue;
    most = spread;
    worst = region;
  }
  return worst ? worst->name : NULL;
}

/* What samples in libraries for files add to a rank's excess; NAN without samples. */
static double excess_in_file_libraries(const profile *model, const rank_profile *rank) {
  double seconds = 0;
  VECTOR_EACH (routine, model->sampled.routines) {
    if (routine->max_rank == rank->rank && is_file_library(routine->module))
      seconds += routine->max_seconds - routine->mean_seconds;
  }
  return model->sampled.samples >= FEWEST_TELLING_SAMPLES ? seconds : NAN;
}

static extra_time beyond_mean(profile *model, const component_profile *component,
                              const rank_profile *busiest, double excess) {
  const rank_usage *own = &busiest->usage;
  extra_time extra = {.file_library_seconds = excess_in_file_libraries(model, busiest),
                      .region = uneven_region(model, component, busiest->rank, excess)};
  double ranks = component->load.ranks;
  VECTOR_EACH (rank, model->ranks) {
    if (rank->component != busiest->component) continue;
    const rank_usage *other = &rank->usage;
    extra.parts.computing += (own->outside.computing - other->outside.computing) / ranks;
    extra.parts.queued += (own->outside.queued - other->outside.queued) / ranks;
    extra.parts.blocked += (own->outside.blocked - other->outside.blocked) / ranks;
    extra.bytes_read += (own->bytes_read - other->bytes_read) / ranks;
    extra.bytes_written += (own->bytes_written - other->bytes_written) / ranks;
  }
  /* On a busy machine more work brings more queueing, which is the cause only if the work is even.
   */
  if (extra.parts.computing + extra.parts.blocked >
      (own->outside.computing + own->outside.blocked) / 5)
    extra.parts.queued = 0;
  /* Samples divide CPU time alone. */
  double computing = extra.parts.computing > 0 ? fmin(extra.parts.computing, excess) : excess;
  const sample_row *routine = routine_behind_excess(model, busiest->rank, computing);
  if (routine) extra.routine = routine->name;
  return extra;
}

/* How much longer than the mean the most loaded rank is outside MPI. */
static double excess_of(const load_profile *load) {
  return load->load_balance > 0 ? load->mean_outside_seconds * (1 / load->load_balance - 1) : 0;
}

static void examine_component(profile *model, const component_profile *component) {
  const phase_profile *phases = &component->phases;
  bool has_setup = phases->run.ranks == component->load.ranks;
  const load_profile *load = has_setup ? &phases->run : &component->load;
  if (component->server || load->ranks < 2) return;
  const rank_profile *busiest = &model->ranks.items[load->most_loaded];
  double excess = excess_of(load);
  double seconds = excess * load->ranks / model->load.ranks;
  if (!matters_to_run(model, seconds)) return;
  extra_time extra = beyond_mean(model, component, busiest, excess);
  activity did = describe_activity(model, &extra);
  /* Regions, samples and the kernel's counts cover the set-up too, and would describe that. */
  if (has_setup && phases->setup.most_loaded == load->most_loaded &&
      excess_of(&phases->setup) > excess / 2)
    did = (activity){.verb = "works", .detail = ""};
  add_finding(
      model, "imbalance", "ranks", seconds,
      "Work is uneven: rank %s %s %s longer than %s mean%s. That is %s of the run.%s It can be "
      "saved, assuming that the work divides.",
      rank_name(model, busiest->rank), did.verb, human_seconds(excess).text,
      is_coupled(model) ? "its component's" : "the", did.detail, share_of_run(model, excess).text,
      is_coupled(model)
          ? profile_text(model, " For the job's mean rank it is %s.", human_seconds(seconds).text)
          : "")
      ->row = load->most_loaded;
}

void explain_imbalance(profile *model, int rank, double seconds) {
  size_t kept = 0;
  VECTOR_EACH (found, model->findings) {
    const rank_profile *busiest =
        strcmp(found->kind, "imbalance") == 0 ? &model->ranks.items[found->row] : NULL;
    if (busiest && busiest->rank == rank) {
      int ranks = model->components.items[busiest->component].load.ranks;
      double rest = found->seconds - seconds * (ranks - 1) / model->load.ranks;
      if (rest < found->seconds / 4 || !matters_to_run(model, rest)) continue;
    }
    model->findings.items[kept++] = *found;
  }
  model->findings.count = kept;
}

void find_imbalance(profile *model) {
  VECTOR_EACH (component, model->components) examine_component(model, component);
}
