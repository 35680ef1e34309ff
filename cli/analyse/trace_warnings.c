/* Says what a trace cannot show. */
#include "cli/analyse/steps.h"
#include "cli/support/units.h"

static void warn_of_unmatched(profile *model) {
  const match_counts *counts = &model->trace.matching;
  for (int reason = 0; reason < UNMATCHED_REASONS; reason++) {
    if (counts->unmatched[reason] == 0) continue;
    profile_warn(model,
                 "%s of the traced sends and receives could not be matched, as %s; "
                 "any waiting for those is left out",
                 human_count(counts->unmatched[reason]).text, unmatched_reasons[reason].cause);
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

void warn_of_trace_gaps(profile *model) {
  if (model->trace.kept_from > 0)
    profile_warn(
        model,
        "the trace reached its limit, and its oldest events were overwritten; wait states and "
        "the critical path cover the last %s, which all ranks kept (export it with --from %.6f)",
        human_seconds(model->trace.path_seconds).text, model->trace.kept_from);
  warn_of_unmatched(model);
  warn_of_clocks(model);
}
