/* Much time goes on MPI-IO. */
#include "cli/analyse/findings/findings.h"

/* File access is rightly part of any run, so it needs more than other findings. */
static const double least_io_share = 0.1;

void find_file_access(profile *model) {
  uint32_t row;
  double seconds = sum_sites_of_kind(model, FUNCTION_IO, &row).mean_seconds;
  if (!matters_to_run(model, seconds) || seconds < least_io_share * model->load.longest_seconds)
    return;
  const site_profile *site = &model->sites.items[row];
  add_finding(model, "file_access", "sites", seconds,
              "MPI-IO takes %s of the run, most of all %s at %s.",
              share_of_run(model, seconds).text, site->function, site->place->position)
      ->row = row;
}
