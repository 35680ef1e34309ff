/* Much time goes on polls that find nothing. Back to back they are waiting; with work between them
 * they are a cost that the program can lower. */
#include "cli/analyse/findings/findings.h"

enum { LEAST_FAILED_POLLS = 100 };

static bool is_amid_work(const call_totals *polls) {
  return polls->polls_amid_work > (polls->failed_polls - polls->server_polls) / 2;
}

static void find_among(profile *model, bool amid_work, const char *kind, const char *verdict) {
  call_totals sum = {0};
  const site_profile *costliest = NULL;
  VECTOR_EACH (site, model->sites) {
    if (site->kind != FUNCTION_POLL || is_amid_work(&site->total) != amid_work) continue;
    if (!costliest) costliest = site;
    sum.mean_seconds += site->total.mean_seconds;
    sum.failed_polls += site->total.failed_polls - site->total.server_polls;
    sum.untimed_polls += site->total.untimed_polls;
  }
  if (!costliest || !matters_to_run(model, sum.mean_seconds) ||
      sum.failed_polls < LEAST_FAILED_POLLS)
    return;
  add_finding(
      model, kind, "sites", sum.mean_seconds,
      "Polling takes %s%s a rank, %s of the run: %s polls found nothing, most of all %s at %s. %s",
      sum.untimed_polls ? "an estimated " : "", human_seconds(sum.mean_seconds).text,
      share_of_run(model, sum.mean_seconds).text, human_count(sum.failed_polls).text,
      costliest->function, costliest->place->position, verdict)
      ->row = (uint32_t)(costliest - model->sites.items);
}

void find_polling(profile *model) {
  find_among(model, false, "polling",
             "That time is waiting, unless the program does a very little work between them; then "
             "poll less often.");
  find_among(model, true, "progress_polling",
             "The gaps between them suggest that the program is working, so they are a cost: poll "
             "less often.");
}
