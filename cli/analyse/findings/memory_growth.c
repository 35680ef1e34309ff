/* Memory keeps growing, so a longer run would run out of it. */
#include "cli/analyse/findings/findings.h"
#include "cli/analyse/rank_groups.h"

/* The ranks of one node together. */
typedef struct node_growth {
  const rank_profile *fastest; /* or NULL if none grows */
  int ranks;                   /* that grow */
  double bytes_a_second;
  double seconds_left; /* after the run's end; INFINITY if no limit is known */
  double limit;        /* the job's, if that comes before the node's memory; else NAN */
} node_growth;

static node_growth measure_node(rank_group node) {
  node_growth growth = {.limit = NAN};
  double first = 0, last = 0, free_bytes = NAN, limit = NAN;
  VECTOR_EACH (entry, node) {
    const rank_profile *rank = *entry;
    first += rank->memory.first_bytes;
    last += rank->memory.last_bytes;
    if (!rank->usage.cpus) continue;
    free_bytes = fmin(free_bytes, rank->usage.memory_free);
    limit = fmin(limit, rank->usage.memory_limit);
    if (rank->memory.bytes_a_second == 0) continue;
    growth.ranks++;
    growth.bytes_a_second += rank->memory.bytes_a_second;
    if (!growth.fastest || rank->memory.bytes_a_second > growth.fastest->memory.bytes_a_second)
      growth.fastest = rank;
  }
  double on_node = free_bytes - (last - first), in_job = limit - last;
  if (!(on_node <= in_job)) growth.limit = limit;
  double room = fmin(on_node, in_job);
  growth.seconds_left = isnan(room) ? INFINITY : fmax(0, room) / growth.bytes_a_second;
  return growth;
}

static const char *forecast(profile *model, const node_growth *growth) {
  if (isinf(growth->seconds_left)) return "";
  const char *what = isnan(growth->limit)
                         ? profile_text(model, "the memory of node %s", growth->fastest->host)
                         : profile_text(model, "the job's %s on node %s",
                                        human_bytes(growth->limit).text, growth->fastest->host);
  return profile_text(model, " Assuming that this goes on, %s would run out %s into the run.", what,
                      human_seconds(model->run.seconds + growth->seconds_left).text);
}

void find_memory_growth(profile *model) {
  static const double soon_seconds = 24 * 3600;
  node_growth worst = {0};
  int ranks = 0;
  rank_groups nodes = group_by_node(model, NO_ID);
  VECTOR_EACH (node, nodes) {
    node_growth growth = measure_node(*node);
    ranks += growth.ranks;
    if (growth.fastest && (!worst.fastest || growth.seconds_left < worst.seconds_left))
      worst = growth;
  }
  rank_groups_free(&nodes);
  if (!worst.fastest) return;
  const memory_trend *trend = &worst.fastest->memory;
  finding *found =
      add_finding(model, "memory_growth", "ranks", 0,
                  "The memory of rank %s grows by %s a second from %s on, up to %s%s.%s",
                  rank_name(model, worst.fastest->rank), human_bytes(trend->bytes_a_second).text,
                  human_seconds(trend->since).text, human_bytes(trend->last_bytes).text,
                  ranks > 1 ? profile_text(model, "; that of %d ranks grows in all", ranks) : "",
                  forecast(model, &worst));
  found->row = (uint32_t)(worst.fastest - model->ranks.items);
  if (worst.seconds_left < soon_seconds) put_finding_first(model, found);
}
