/* Much time goes on polls that find nothing. */
#include "cli/analyse/findings/findings.h"

void find_polling(profile *model) {
  enum { LEAST_FAILED_POLLS = 100 };
  uint32_t row;
  call_totals polls = sum_sites_of_kind(model, FUNCTION_POLL, &row);
  if (!matters_to_run(model, polls.mean_seconds) || polls.failed_polls < LEAST_FAILED_POLLS) return;
  const site_profile *site = &model->sites.items[row];
  add_finding(model, "polling", "sites", polls.mean_seconds,
              "Polling takes %s of the run: %s polls found nothing, most of all %s at %s. "
              "That time is waiting.",
              share_of_run(model, polls.mean_seconds).text, human_count(polls.failed_polls).text,
              site->function, site->place->position)
      ->row = row;
}
