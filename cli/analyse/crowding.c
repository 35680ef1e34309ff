#include "cli/analyse/crowding.h"

#include "cli/analyse/rank_groups.h"

enum { MASK_WORDS = MOST_CPUS / 64 };

int cpu_count(const cpu_mask *cpus) {
  int count = 0;
  for (size_t word = 0; word < MASK_WORDS; word++) count += __builtin_popcountll(cpus->words[word]);
  return count;
}

double own_work_seconds(const rank_profile *rank) {
  const rank_usage *usage = &rank->usage;
  return usage->outside.computing + (usage->busy_threads > 1 ? 0 : usage->blocked_seconds);
}

/* A rank that mostly sleeps needs no core of its own. */
static bool competes_within(const rank_profile *rank, const cpu_mask *cpus) {
  const rank_usage *usage = &rank->usage;
  if (!usage->cpus || isnan(usage->queued_seconds)) return false;
  for (size_t word = 0; word < MASK_WORDS; word++) {
    if (usage->cpus->words[word] & ~cpus->words[word]) return false;
  }
  return usage->busy_threads > 1 || usage->cpu_seconds + usage->queued_seconds >= rank->seconds / 8;
}

static int threads_within(rank_group node, const cpu_mask *cpus) {
  int threads = 0;
  VECTOR_EACH (rank, node) {
    if (competes_within(*rank, cpus)) threads += (*rank)->usage.busy_threads;
  }
  return threads;
}

/* Tries each rank's CPUs, and all of them together. */
static const cpu_mask *most_crowded(rank_group node, const cpu_mask *together) {
  const cpu_mask *worst = together, *tried = NULL;
  double most = ratio(threads_within(node, together), cpu_count(together));
  VECTOR_EACH (rank, node) {
    const cpu_mask *cpus = (*rank)->usage.cpus;
    if (!cpus || cpus == tried) continue;
    tried = cpus;
    double crowding = ratio(threads_within(node, cpus), cpu_count(cpus));
    if (crowding <= most) continue;
    most = crowding;
    worst = cpus;
  }
  return worst;
}

/* With `crowding` threads to a CPU, what the threads do together takes that many times as long. */
static double delay_by_threads(const rank_profile *rank, double crowding) {
  const rank_usage *usage = &rank->usage;
  if (usage->busy_threads < 2) return 0;
  double shared_work = usage->other_cpu_seconds / (usage->busy_threads - 1);
  return fmin(fmin(shared_work * (crowding - 1), rank->outside_seconds * (1 - 1 / crowding)),
              usage->outside.queued + usage->other_queued_seconds);
}

/* The main threads of a crowd, summed. */
typedef struct crowd_times {
  int ranks;
  double cpu, queued, blocked, computing;
} crowd_times;

/* Ranks that share cores wait for each other's turn, so the run could be as short as the longest
 * work of any one. That does not hold if they mostly sleep: a sleeper sets the pace on any core. */
static void add_delay_by_ranks(crowd *found, const crowd_times *sum, double run_seconds,
                               double longest_work) {
  bool mostly_sleep = sum->blocked >= run_seconds / 2 && sum->blocked >= sum->computing;
  if (sum->ranks < 2 || mostly_sleep || sum->queued < 0.1 * sum->ranks * run_seconds) return;
  double delay = run_seconds - longest_work;
  double queued_behind_own = sum->cpu * ((double)found->threads / found->cpus - 1);
  found->seconds = fmax(found->seconds, delay * fmin(1, queued_behind_own / sum->queued));
  found->delay_seconds = fmax(found->delay_seconds, delay);
}

static void measure_crowd(crowd *found, rank_group node, const cpu_mask *cpus, double run_seconds,
                          double longest_work) {
  crowd_times sum = {0};
  VECTOR_EACH (entry, node) {
    const rank_profile *rank = *entry;
    const rank_usage *usage = &rank->usage;
    if (!competes_within(rank, cpus)) continue;
    if (!sum.ranks++) found->first = rank;
    rank_list_add(&found->ranks, rank->rank, rank->rank);
    if (usage->busy_threads > found->threads_a_rank) found->threads_a_rank = usage->busy_threads;
    found->queued_seconds += (usage->queued_seconds + usage->other_queued_seconds) / found->threads;
    found->seconds =
        fmax(found->seconds, delay_by_threads(rank, (double)found->threads / found->cpus));
    found->delay_seconds = fmax(found->delay_seconds, fmax(found->seconds, usage->outside.queued));
    sum.cpu += usage->cpu_seconds;
    sum.queued += usage->queued_seconds;
    sum.blocked += usage->blocked_seconds;
    sum.computing += usage->outside.computing;
  }
  add_delay_by_ranks(found, &sum, run_seconds, longest_work);
}

static crowd find_crowd(rank_group node, double run_seconds, double longest_work) {
  crowd found = {0};
  cpu_mask together = {0};
  VECTOR_EACH (rank, node) {
    const rank_usage *usage = &(*rank)->usage;
    for (size_t word = 0; usage->cpus && word < MASK_WORDS; word++)
      together.words[word] |= usage->cpus->words[word];
    if (usage->node_cpus > found.node_cpus) found.node_cpus = usage->node_cpus;
  }
  found.bound_cpus = cpu_count(&together);
  if (found.bound_cpus > found.node_cpus) found.node_cpus = found.bound_cpus;
  found.node_threads = threads_within(node, &together);
  const cpu_mask *cpus = most_crowded(node, &together);
  found.threads = threads_within(node, cpus);
  found.cpus = cpu_count(cpus);
  if (found.threads > found.cpus) measure_crowd(&found, node, cpus, run_seconds, longest_work);
  return found;
}

crowd find_worst_crowd(const profile *model, int *crowded_nodes) {
  double longest_work = 0;
  VECTOR_EACH (rank, model->ranks) {
    if (!model->components.items[rank->component].server)
      longest_work = fmax(longest_work, own_work_seconds(rank));
  }
  crowd worst = {0};
  *crowded_nodes = 0;
  rank_groups nodes = group_by_node(model, NO_ID);
  VECTOR_EACH (node, nodes) {
    crowd found = find_crowd(*node, model->load.longest_seconds, longest_work);
    *crowded_nodes += found.seconds > 0;
    rank_list_free(found.seconds > worst.seconds ? &worst.ranks : &found.ranks);
    if (found.seconds > worst.seconds) worst = found;
  }
  rank_groups_free(&nodes);
  return worst;
}
