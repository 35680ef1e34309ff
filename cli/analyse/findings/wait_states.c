/* A call site waits long for another rank. The finding has the kind of the wait. */
#include <string.h>

#include "cli/analyse/findings/findings.h"

enum { MOST_WAIT_FINDINGS = 5 };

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
  add_finding(model, wait->kind, "waits", mean_seconds,
              "%s waits %s%s in %s at %s for %s at %s on rank %s%s. Ending that wait would save "
              "%s, if no other takes its place.",
              model->components.items[wait->component].name, human_seconds(wait->seconds).text,
              summed, wait->function, site_position(model, wait->place, wait->callers),
              awaited(wait), site_position(model, wait->cause_place, wait->cause_callers), culprit,
              rest, human_seconds(mean_seconds).text)
      ->row = (uint32_t)(wait - model->waits.items);
  free(culprit);
}

/* Servers wait by design. */
void find_wait_states(profile *model) {
  int traced = model->trace.ranks, added = 0;
  if ((size_t)traced > model->ranks.count) traced = (int)model->ranks.count;
  VECTOR_EACH (wait, model->waits) {
    double mean_seconds = wait->seconds / traced;
    if (added == MOST_WAIT_FINDINGS || !matters_to_trace(model, mean_seconds)) break;
    if (model->components.items[wait->component].server) continue;
    add_wait_finding(model, wait, mean_seconds);
    added++;
  }
}
