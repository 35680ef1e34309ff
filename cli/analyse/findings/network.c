/* Messages take long even when both ends are there. Only a trace can tell that from waiting. */
#include "cli/analyse/findings/findings.h"

/* Every message takes some time, so a small loss is no finding. */
void find_network(profile *model) {
  static const double least_share = 0.25, least_seconds = 0.05;
  double ideal = model->trace.ideal_seconds, seconds = model->load.longest_seconds - ideal;
  if (ideal <= 0 || seconds < least_seconds || seconds < least_share * model->load.longest_seconds)
    return;
  add_finding(
      model, "network", "trace", seconds,
      "Moving messages takes %s, or %s of the run: on a network that takes no time, and with the "
      "same work, it would last %s. Send less, or overlap the messages with work.",
      human_seconds(seconds).text, share_of_run(model, seconds).text, human_seconds(ideal).text);
}
