/* Says in sentences what a trace shows, and what it cannot show. */
#include <math.h>
#include <string.h>

#include "cli/analyse/profile.h"
#include "cli/support/units.h"

enum { MOST_WAIT_FINDINGS = 5 };

/* A finding costs the job at least this share of its time, and a rank at least this long. */
static const double LEAST_SHARE = 0.03, LEAST_SECONDS = 1e-3;

static const char *const unmatched_causes[UNMATCHED_REASONS] = {
    [UNMATCHED_NOT_TRACED] = "the partner was not traced",
    [UNMATCHED_RECORDING_OFF] = "recording was off at one end",
    [UNMATCHED_TRACE_ENDED] = "the partner's trace ends without them",
    [UNMATCHED_ORDER_UNKNOWN] = "threads or unfinished requests leave their order open",
    [UNMATCHED_COMMUNICATOR] = "their communicator's creation was not seen"};

static const char *site_position(profile *model, const code_place *place, caller_list callers) {
  return table_take_text(model->texts, call_position(place, callers));
}

static bool is_worth_a_mention(const profile *model, double mean_seconds) {
  return mean_seconds >= LEAST_SECONDS && mean_seconds >= LEAST_SHARE * model->trace.path_seconds;
}

static const char *awaited(const wait_profile *wait) {
  if (!strcmp(wait->kind, "late_sender")) return "the send";
  if (!strcmp(wait->kind, "late_receiver")) return "the receive";
  return !strcmp(wait->kind, "late_broadcast") ? "the root's call" : "the last to arrive,";
}

static void add_wait_finding(profile *model, const wait_profile *wait, double mean_seconds) {
  const char *summed = wait->ranks > 1 ? profile_text(model, " (over %s ranks)",
                                                      human_count((uint64_t)wait->ranks).text)
                                       : "";
  const char *rest = wait->cause_share >= 0.9
                         ? ""
                         : profile_text(model, " (%s of it; the rest for others)",
                                        human_percent(wait->cause_share).text);
  char *culprit = profile_rank_label(model, wait->cause_rank);
  profile_add_finding(model, wait->kind, "waits", mean_seconds,
                      "%s waits %s%s in %s at %s for %s at %s on rank %s%s.",
                      model->components.items[wait->component].name,
                      human_seconds(wait->seconds).text, summed, wait->function,
                      site_position(model, wait->place, wait->callers), awaited(wait),
                      site_position(model, wait->cause_place, wait->cause_callers), culprit, rest)
      ->row = (uint32_t)(wait - model->waits.items);
  free(culprit);
}

/* Servers wait by design. */
static void add_wait_findings(profile *model) {
  int traced = model->trace.ranks, added = 0;
  if ((size_t)traced > model->ranks.count) traced = (int)model->ranks.count;
  VECTOR_EACH (wait, model->waits) {
    double mean_seconds = wait->seconds / traced;
    if (added == MOST_WAIT_FINDINGS || !is_worth_a_mention(model, mean_seconds)) break;
    if (model->components.items[wait->component].server) continue;
    add_wait_finding(model, wait, mean_seconds);
    added++;
  }
}

/* What the path spends on some work beyond a rank's mean is what spreading it evenly would save. */
static void add_path_finding(profile *model) {
  const path_profile *worst = NULL;
  double excess = 0;
  VECTOR_EACH (part, model->critical_path) {
    if (part->in_mpi || part->seconds - part->mean_seconds <= excess) continue;
    worst = part;
    excess = part->seconds - part->mean_seconds;
  }
  if (!worst || !is_worth_a_mention(model, excess)) return;
  bool names_owner = model->components.count > 1 && worst->component != NO_ID;
  const char *owner = names_owner ? model->components.items[worst->component].name : NULL;
  const char *region = worst->region ? profile_text(model, " in region %s", worst->region) : "";
  const char *until = !worst->function
                          ? (worst->region ? "" : " outside all regions")
                          : profile_text(model, " before %s at %s", worst->function,
                                         site_position(model, worst->place, worst->callers));
  profile_add_finding(model, "critical_path", "critical_path", excess,
                      "%s of the run's length is set by %s%s work%s%s: %s on the critical path, "
                      "against %s on the average rank.",
                      human_percent(worst->share).text, owner ? owner : "the", owner ? "'s" : "",
                      region, until, human_seconds(worst->seconds).text,
                      human_seconds(worst->mean_seconds).text)
      ->row = (uint32_t)(worst - model->critical_path.items);
}

static void warn_of_unmatched(profile *model) {
  const match_counts *counts = &model->trace.matching;
  for (int reason = 0; reason < UNMATCHED_REASONS; reason++) {
    if (counts->unmatched[reason] == 0) continue;
    profile_warn(model,
                 "%s of the traced sends and receives could not be matched, as %s; "
                 "any waiting for those is left out",
                 human_count(counts->unmatched[reason]).text, unmatched_causes[reason]);
  }
  if (counts->unmatched_collective_calls)
    profile_warn(
        model,
        "%s of the traced collective calls could not be matched, as not all "
        "members' calls are in the trace; waiting in those is left out, but for a late root",
        human_count(counts->unmatched_collective_calls).text);
}

static void warn_of_clocks(profile *model) {
  const trace_profile *trace = &model->trace;
  if (isnan(trace->clock_uncertainty))
    profile_warn(model,
                 "not all nodes exchange traced messages both ways, so waiting between "
                 "nodes is only as right as their wall clocks");
  if (trace->clock_violation > 0)
    profile_warn(model,
                 "the nodes' clocks could not be fully aligned: some messages still seem "
                 "to arrive up to %s before they left",
                 human_seconds(trace->clock_violation).text);
}

void add_trace_findings(profile *model) {
  add_wait_findings(model);
  add_path_finding(model);
  warn_of_unmatched(model);
  warn_of_clocks(model);
}
