/* Some ranks idle in MPI as I/O servers do, and were not named as servers. */
#include "cli/analyse/findings/findings.h"

static void suggest_servers(profile *model, const char *evidence, uint32_t row, const char *who,
                            const char *argument, double idle_seconds) {
  double seconds = idle_seconds / model->load.ranks;
  if (seconds < LEAST_FINDING_SECONDS) return;
  char *quoted = text_for_shell(argument);
  add_finding(model, "servers", evidence, seconds,
              "Nearly all the time of %s is in MPI, which adds %s to the mean. If that is I/O "
              "serving, report with "
              "--servers %s to keep it out of the figures.",
              who, human_seconds(seconds).text, quoted)
      ->row = row;
  free(quoted);
}

/* Servers within one program show as a few idle ranks among busy ones. */
static void find_idle_ranks(profile *model) {
  enum { MOST_RANGES = 4 };
  rank_list idle = {0};
  double idle_seconds = 0;
  VECTOR_EACH (rank, model->ranks) {
    if (!(ratio(rank->mpi_seconds, rank->seconds) >= 0.95)) continue;
    rank_list_add(&idle, rank->rank, rank->rank);
    idle_seconds += rank->mpi_seconds;
  }
  double others_share =
      ratio(model->load.mpi_seconds - idle_seconds, model->load.seconds - idle_seconds);
  if (idle.count && idle.count <= MOST_RANGES && 3 * rank_list_size(&idle) <= model->ranks.count &&
      others_share < 0.5) {
    char *who = rank_list_phrase(&idle, 0), *list = rank_list_text(&idle, 0);
    suggest_servers(model, "ranks",
                    (uint32_t)(profile_rank(model, idle.items->first) - model->ranks.items), who,
                    list, idle_seconds);
    FREE_ALL(who, list);
  }
  rank_list_free(&idle);
}

void find_servers(profile *model) {
  /* In a job that hangs, any rank may sit in MPI. */
  if (model->run.ranks_in_state[RANK_FINISHED] == 0) return;
  if (model->components.count == 1) find_idle_ranks(model);
  VECTOR_EACH (component, model->components) {
    if (component->seems_server)
      suggest_servers(model, "components", (uint32_t)(component - model->components.items),
                      component->name, component->name, component->load.mpi_seconds);
  }
}
