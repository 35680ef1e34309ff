/* One step, or one pass of a region, takes far longer than the others. */
#include "cli/analyse/findings/activity.h"
#include "cli/analyse/findings/findings.h"

/* A step must take this many times the usual one. A busy machine delays one by a few hundredths of
 * a second. */
static const double least_factor = 5, least_seconds = 0.1;

static double excess_of(const profile *model, const slow_step *step) {
  return step->seconds - model->components.items[step->component].course.usual_step_seconds;
}

static bool was_outside_mpi(const profile *model, const slow_step *step) {
  return step->outside_seconds >= excess_of(model, step) / 2;
}

/* The first step warms up, and one that nothing ended also holds the program's end. */
static bool is_slow(const profile *model, const slow_step *step) {
  const component_profile *component = &model->components.items[step->component];
  const component_course *own = &component->course;
  const step_profile *last = &model->course.steps.items[own->first_step_row + own->step_rows - 1];
  if (component->server || step->step == 1 || (last->is_open && step->step == own->steps))
    return false;
  double queued = was_outside_mpi(model, step) ? step->queued_seconds : step->most_queued_seconds;
  double own_seconds = excess_of(model, step) - queued;
  return own_seconds >= least_seconds / 2 && excess_of(model, step) >= least_seconds &&
         own_seconds >= (least_factor - 1) * own->usual_step_seconds;
}

/* Long steps that keep coming, as for radiation or output, are the program's own rhythm. */
static bool is_rare(const profile *model, const slow_step *step) {
  enum { MOST_ALIKE = 3 };
  const component_course *own = &model->components.items[step->component].course;
  uint64_t alike = 0;
  for (size_t i = 0; i < own->step_rows; i++) {
    const step_profile *row = &model->course.steps.items[own->first_step_row + i];
    alike += row->longest_step > 1 && row->longest_seconds >= step->seconds / 2;
  }
  return alike <= MOST_ALIKE && (alike == 1 || 10 * alike <= own->steps);
}

static const char *cause_of(profile *model, const slow_step *step) {
  if (!was_outside_mpi(model, step))
    return step->function ? profile_text(model, "The ranks are in %s at %s", step->function,
                                         step->place->position)
                          : "The ranks are in MPI";
  double blocked = fmax(0, step->seconds - step->cpu_seconds - step->queued_seconds);
  extra_time extra = {{fmin(step->cpu_seconds, step->outside_seconds), 0, blocked},
                      step->bytes_read,
                      step->bytes_written,
                      NAN,
                      step->routine,
                      step->region};
  activity did = describe_activity(model, &extra);
  return profile_text(model, "Rank %s %s for %s of it%s", rank_name(model, step->rank), did.verb,
                      human_seconds(step->outside_seconds).text, did.detail);
}

/* A component that waits for another's slow step has one too. */
static bool echoes_another(const profile *model, const slow_step *step) {
  VECTOR_EACH (other, model->course.slow_steps) {
    double overlap = fmin(step->start + step->seconds, other->start + other->seconds) -
                     fmax(step->start, other->start);
    if (other->component != step->component && overlap >= step->seconds / 2 &&
        was_outside_mpi(model, other))
      return !was_outside_mpi(model, step);
  }
  return false;
}

/* How much longer than the other ranks the step's own was outside MPI. A delay that all share,
 * such as a checkpoint, explains no imbalance. */
static double lead_in(const profile *model, const slow_step *step) {
  const component_course *own = &model->components.items[step->component].course;
  for (size_t i = 0; i < own->step_rows; i++) {
    const step_profile *row = &model->course.steps.items[own->first_step_row + i];
    const stretch_load *load = &row->load;
    if (step->step - load->first_step >= row->count || load->ranks < 2) continue;
    double others = (load->outside_seconds - load->most_outside_seconds) / (load->ranks - 1);
    return fmin(step->outside_seconds, load->most_outside_seconds - others);
  }
  return 0;
}

static void examine_step(profile *model, const slow_step *step) {
  double seconds = excess_of(model, step);
  if (!matters_to_run(model, seconds) || !is_slow(model, step) || !is_rare(model, step) ||
      echoes_another(model, step))
    return;
  if (was_outside_mpi(model, step)) explain_imbalance(model, step->rank, lead_in(model, step));
  add_finding(
      model, "slow_step", "slow_steps", seconds,
      "Step %s%s, %s into the run, takes %s, where the usual one takes %s. %s. At the usual "
      "pace the run would be %s shorter, assuming that this is not needed.",
      plain_count(step->step).text, of_component(model, step->component),
      human_seconds(step->start).text, human_seconds(step->seconds).text,
      human_seconds(step->seconds - seconds).text, cause_of(model, step),
      human_seconds(seconds).text)
      ->row = (uint32_t)(step - model->course.slow_steps.items);
}

/* What its longest pass took beyond the others, or 0 if that is no finding. A pass keeps no count
 * of its time without a CPU, so on a busy machine it must be longer. */
static double excess_of_pass(const profile *model, const region_profile *region) {
  enum { LEAST_PASSES = 5 };
  const struct long_pass *pass = &region->long_pass;
  const component_profile *component = &model->components.items[region->component];
  const rank_profile *rank = profile_rank(model, pass->rank);
  if (!rank || component->server || component->course.steps || pass->number < 2 ||
      pass->passes < LEAST_PASSES)
    return 0;
  double others = pass->all_seconds - pass->seconds;
  double usual = others / (double)(pass->passes - 1), excess = pass->seconds - usual;
  bool is_quiet = rank->usage.queued_seconds < excess / 2;
  bool stands_out = pass->seconds >= 2 * least_factor * usual && pass->seconds >= others / 4;
  return stands_out && excess >= (is_quiet ? 1 : 5) * least_seconds ? excess : 0;
}

/* A delay that only one rank had kept the others in some call for as long. */
static double longest_call(const profile *model) {
  double longest = 0;
  VECTOR_EACH (row, model->calls) {
    if (in_window(row->kind))
      longest = fmax(longest, row->total.counters[SITE_COUNTER_INDEX(longest_ticks)]);
  }
  return longest;
}

/* Regions come parents first, and the outermost that shows the delay makes the best step. */
static void examine_passes(profile *model) {
  const region_profile *worst = NULL;
  double seconds = 0;
  VECTOR_EACH (region, model->regions) {
    double excess = excess_of_pass(model, region);
    if (excess <= 1.25 * seconds) continue;
    worst = region;
    seconds = excess;
  }
  if (!worst || !matters_to_run(model, seconds)) return;
  const struct long_pass *pass = &worst->long_pass;
  char *name = text_for_shell(worst->name);
  uint32_t busiest = model->components.items[worst->component].load.most_loaded;
  explain_imbalance(model, model->ranks.items[busiest].rank, fmin(seconds, longest_call(model)));
  add_finding(
      model, "slow_step", "regions", seconds,
      "Pass %s of %s through %s%s takes %s, where the others take %s. At their pace the run "
      "would be %s shorter, assuming that this is not needed. To see what took the time, %s%s.",
      plain_count(pass->number).text, plain_count(pass->passes).text, worst->name,
      of_component(model, worst->component), human_seconds(pass->seconds).text,
      human_seconds(pass->seconds - seconds).text, human_seconds(seconds).text,
      pass->is_routine ? "call mpitap_step at the start of " : "run with --step ", name)
      ->row = (uint32_t)(worst - model->regions.items);
  free(name);
}

void find_slow_step(profile *model) {
  VECTOR_EACH (step, model->course.slow_steps) examine_step(model, step);
  examine_passes(model);
}
