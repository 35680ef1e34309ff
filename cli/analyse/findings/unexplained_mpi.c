/* Much MPI time is left that no other finding accounts for. */
#include <string.h>

#include "cli/analyse/findings/findings.h"
#include "cli/read/run.h"

static const double least_share = 0.2, least_seconds = 0.05;

/* Findings overlap, so this is the most that they can account for. */
static double explained_seconds(const profile *model) {
  static const char *const not_of_mpi[] = {"setup", "critical_path"};
  double seconds = 0;
  VECTOR_EACH (found, model->findings) {
    bool counts = true;
    for (size_t i = 0; i < COUNT_OF(not_of_mpi); i++)
      counts &= strcmp(found->kind, not_of_mpi[i]) != 0;
    if (counts) seconds += found->seconds;
  }
  return seconds;
}

/* A job that `mpitap run` did not start has left only the command line of its ranks. */
static const char *launch_line(profile *model) {
  char *known = run_launch_command(model->source);
  if (known) return table_take_text(model->texts, known);
  return profile_text(model, "mpiexec -n %d %s%s", model->run.ranks, model->run.command,
                      is_coupled(model) ? " ..." : "");
}

static const char *way_to_explain(profile *model) {
  if (model->run.traced_ranks < (int)model->ranks.count)
    return profile_text(model, "A trace tells waiting from transfer: mpitap run --trace%s %s",
                        model->run.traced_ranks ? " --trace-stride 1" : "", launch_line(model));
  const char *path = table_take_text(model->texts, text_for_shell(model->run.path));
  return profile_text(model, "%s: mpitap report --all %s",
                      model->trace.ranks ? "The full report has every wait and every call"
                                         : "The trace was not analysed",
                      path);
}

void find_unexplained_mpi(profile *model) {
  const load_profile *load = &model->load;
  double seconds = load->mean_seconds - load->mean_outside_seconds - explained_seconds(model);
  if (seconds < least_seconds || seconds < least_share * load->longest_seconds) return;
  add_finding(model, "unexplained_mpi", "sites", seconds,
              "No %sfinding accounts for %s in MPI, %s of the run. %s",
              model->findings.count ? "other " : "", human_seconds(seconds).text,
              share_of_run(model, seconds).text, way_to_explain(model));
}
