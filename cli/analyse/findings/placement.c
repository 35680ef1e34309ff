/* Ranks or threads share cores, or the cores that they were given stand idle. */
#include <string.h>

#include "cli/analyse/crowding.h"
#include "cli/analyse/findings/findings.h"

/* A launcher's flags. Each but the first is followed by a number. */
typedef struct launcher_flags {
  const char *one_core, *cores_a_rank, *ranks_a_node, *after_ranks;
} launcher_flags;

static launcher_flags flags_for(const profile *model, launcher_kind launcher) {
  static const launcher_flags flags[] = {
      [LAUNCHER_HYDRA] = {"mpiexec -bind-to core", "mpiexec -bind-to core:", "mpiexec -ppn ", ""},
      [LAUNCHER_OPEN_MPI] = {"mpiexec --map-by core --bind-to core",
                             "mpiexec --bind-to core --map-by slot:PE=", "mpiexec --map-by ppr:",
                             ":node"},
      [LAUNCHER_INTEL] = {"mpiexec -genv I_MPI_PIN_DOMAIN=core",
                          "mpiexec -genv I_MPI_PIN_DOMAIN=", "mpiexec -ppn ", ""},
      [LAUNCHER_SLURM] = {"srun --cpu-bind=cores",
                          "srun --cpu-bind=cores --cpus-per-task=", "srun --ntasks-per-node=", ""}};
  if (launcher == LAUNCHER_UNKNOWN)
    launcher = strstr(model->run.mpi, "Open MPI") ? LAUNCHER_OPEN_MPI : LAUNCHER_HYDRA;
  return flags[launcher];
}

static const char *cure_for(profile *model, const crowd *found) {
  launcher_flags flags = flags_for(model, found->first->usage.launcher);
  int threads = found->threads_a_rank, ranks = found->node_threads / threads;
  if (found->node_threads <= found->node_cpus && threads == 1)
    return profile_text(model, "Give each rank its own: %s.", flags.one_core);
  if (found->node_threads <= found->node_cpus)
    return profile_text(model, "Give each rank %d: %s%d.", threads, flags.cores_a_rank, threads);
  if (threads > found->node_cpus)
    return profile_text(model,
                        "The node has only %d for the job: ask for more, or set "
                        "OMP_NUM_THREADS=%d.",
                        found->node_cpus, found->node_cpus > ranks ? found->node_cpus / ranks : 1);
  const char *fewer_threads =
      threads > 1 && ranks <= found->node_cpus
          ? profile_text(model, ", or set OMP_NUM_THREADS=%d", found->node_cpus / ranks)
          : "";
  return profile_text(model, "Use more nodes or fewer ranks: %s%d%s%s.", flags.ranks_a_node,
                      found->node_cpus / threads, flags.after_ranks, fewer_threads);
}

static const char *describe_crowd(profile *model, const crowd *found, int crowded_nodes) {
  char *ranks = rank_list_phrase(&found->ranks, 4);
  const char *who =
      found->threads_a_rank > 1
          ? profile_text(model, "%d threads of %s take turns on", found->threads, ranks)
          : profile_text(model, "%d ranks (%s) queue for", found->threads, strchr(ranks, ' ') + 1);
  free(ranks);
  int idle = found->node_cpus - found->bound_cpus;
  return profile_text(
      model, "%s %d core%s of %s%s%s", who, found->cpus, plural((uint64_t)found->cpus),
      found->first->host, idle ? profile_text(model, ", while the job leaves %d idle", idle) : "",
      crowded_nodes > 1 ? profile_text(model, " (%d nodes are crowded)", crowded_nodes) : "");
}

/* A rank that queues for a core seems to compute for longer, and keeps the others waiting. */
static bool follows_from_crowd(const profile *model, const finding *found, const crowd *cause) {
  static const char *const own_causes[] = {"file_access", "setup", "slow_step", "slowdown"};
  for (size_t i = 0; i < COUNT_OF(own_causes); i++) {
    if (!strcmp(found->kind, own_causes[i])) return false;
  }
  if (found->seconds > 1.25 * cause->delay_seconds) return false;
  if (strcmp(found->kind, "imbalance") != 0) return true;
  const rank_profile *busiest = &model->ranks.items[found->row];
  double mean_work = 0;
  VECTOR_EACH (rank, model->ranks) {
    if (rank->component == busiest->component)
      mean_work += own_work_seconds(rank) / model->components.items[rank->component].load.ranks;
  }
  double excess = own_work_seconds(busiest) - mean_work;
  return excess < mean_work / 2 || !matters_to_run(model, excess);
}

static bool report_crowd(profile *model) {
  /* In less time than this, the kernel has yet to spread the ranks over the cores. */
  static const double least_seconds = 0.05;
  /* Of the run as it would be without other programs. */
  static const double least_share = 0.05;
  int crowded_nodes;
  crowd worst = find_worst_crowd(model, &crowded_nodes);
  double quiet_run = model->load.longest_seconds - (worst.delay_seconds - worst.seconds);
  bool matters = worst.seconds >= fmax(least_seconds, least_share * quiet_run);
  if (matters) {
    size_t kept = 0;
    VECTOR_EACH (found, model->findings) {
      if (!follows_from_crowd(model, found, &worst)) model->findings.items[kept++] = *found;
    }
    model->findings.count = kept;
    add_finding(model, "placement", "ranks", worst.seconds,
                "%s: each waits %s for its turn. A core each would save about %s, %s of the run, "
                "assuming that they can work at the same time. %s",
                describe_crowd(model, &worst, crowded_nodes),
                human_seconds(worst.queued_seconds).text, human_seconds(worst.seconds).text,
                share_of_run(model, worst.seconds).text, cure_for(model, &worst))
        ->row = (uint32_t)(worst.first - model->ranks.items);
  }
  rank_list_free(&worst.ranks);
  return matters;
}

/* A launcher that binds each rank to cores of its own was asked for them. A rank that is not bound,
 * or is alone on its node, may have the run of a machine that it shares with others. */
static bool leaves_cores_idle(const rank_profile *rank, const rank_profile *neighbour) {
  const rank_usage *usage = &rank->usage;
  if (!usage->cpus || !neighbour->usage.cpus || usage->cpus == neighbour->usage.cpus ||
      rank->node != neighbour->node)
    return false;
  return cpu_count(usage->cpus) / usage->cpus_a_core >= 2 * usage->busy_threads &&
         usage->outside.computing >= rank->seconds / 2;
}

static void report_idle_cores(profile *model) {
  size_t count = 0;
  const rank_profile *rows = model->ranks.items, *first = NULL;
  for (size_t i = 0; i + 1 < model->ranks.count; i++) {
    if (!leaves_cores_idle(&rows[i], &rows[i + 1])) continue;
    if (!count++) first = &rows[i];
  }
  if (!first || 2 * count < model->ranks.count || model->load.longest_seconds < 1) return;
  int cores = cpu_count(first->usage.cpus) / first->usage.cpus_a_core;
  int threads = first->usage.busy_threads;
  add_finding(model, "placement", "ranks", 0,
              "Cores stand idle: rank %d is bound to %d, but keeps %d busy, and most ranks do "
              "likewise. Set OMP_NUM_THREADS=%d, or start more ranks with %s%d. How much time that "
              "saves depends on how the program scales.",
              first->rank, cores, threads, cores,
              flags_for(model, first->usage.launcher).cores_a_rank, threads)
      ->row = (uint32_t)(first - rows);
}

void find_placement(profile *model) {
  if (!report_crowd(model)) report_idle_cores(model);
}
