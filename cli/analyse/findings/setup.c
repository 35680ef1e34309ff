/* Set-up takes so much of the run that the figures say little of a longer one. */
#include "cli/analyse/findings/findings.h"

/* Set-up is rightly part of any run, so it needs more than other findings. */
static const double least_setup_share = 0.2;

void find_setup(profile *model) {
  double seconds = model->phases.setup.longest_seconds;
  if (!matters_to_run(model, seconds) || seconds < least_setup_share * model->load.longest_seconds)
    return;
  add_finding(model, "setup", "phases", seconds,
              "Set-up takes %s, %s of the run. A longer run would show other figures.",
              human_seconds(seconds).text, share_of_run(model, seconds).text);
}
