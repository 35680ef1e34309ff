/* Diagnoses a job that did not finish. If it hung, that and not its efficiency is the answer. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"
#include "cli/analyse/status/status.h"
#include "cli/support/units.h"

/* The diagnosis reads the run again, which a report of more ranks leaves to `mpitap status`. */
enum { MOST_DIAGNOSED_RANKS = 4096 };

/* A job has hung if no rank has made progress for the first share of its run. With a fault that the
 * diagnosis names, it is enough that one rank has not for the second. */
static const double stalled_share = 0.5, stuck_share = 0.05;

static void *start_nothing(size_t workers) {
  (void)workers;
  return NULL;
}

static void add_process(void *unused, const visited_process *from) {
  (void)unused;
  if (from->process->state != RANK_FINISHED)
    from->facts->idle_seconds = process_idle_seconds(from->process);
}

/* The other kinds also show in a job that is only slow. */
static bool is_fault(const diagnosis *found) {
  return strcmp(found->kind, "holdup") != 0 && strcmp(found->kind, "not_reached") != 0;
}

/* Gives whether a diagnosis names a fault. */
static bool add_diagnoses(profile *model, bool stalled) {
  job_status *job =
      status_build(model->source, &(status_options){.component_map = model->component_map});
  if (!job) return false;
  bool faulty = false;
  VECTOR_EACH (found, job->diagnoses) faulty |= is_fault(found);
  VECTOR_EACH (found, job->diagnoses) {
    if (faulty || stalled) *VECTOR_ADD(model->diagnoses) = table_text(model->texts, found->text);
  }
  status_destroy(job);
  return faulty;
}

static void finish(void *unused, const census *everyone, profile *model) {
  (void)unused;
  double least = INFINITY, most = 0, seconds = model->run.seconds;
  VECTOR_EACH (rank, *everyone) {
    if (!rank->selected || rank->row.state == RANK_FINISHED) continue;
    least = fmin(least, rank->idle_seconds);
    most = fmax(most, rank->idle_seconds);
  }
  if (isinf(least)) return;
  bool stalled = least > stalled_share * seconds, faulty = false;
  if (everyone->count <= MOST_DIAGNOSED_RANKS)
    faulty = add_diagnoses(model, stalled);
  else if (stalled)
    *VECTOR_ADD(model->diagnoses) =
        profile_text(model, "No rank has made progress for %s. 'mpitap status' says why.",
                     human_seconds(least).text);
  model->run.hung = model->diagnoses.count && (stalled || (faulty && most > stuck_share * seconds));
}

const collector hang_collector = {start_nothing, add_process, finish};
