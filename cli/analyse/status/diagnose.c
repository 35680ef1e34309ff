/* Reads the graph of waits: cycles, waits for ranks that are gone, and whom the rest wait for. */
#include "cli/analyse/status/diagnose.h"

#include <math.h>

#include "cli/analyse/status/describe.h"

enum { MOST_STEPS = 4 };

/* Ranks that are killed together stop beating within this time of each other. */
static const double TOGETHER_SECONDS = 2.5;

void diagnosis_add(job_status *job, const char *kind, bool certain, rank_list ranks,
                   text_builder *text) {
  *VECTOR_ADD(job->diagnoses) = (diagnosis){kind, certain, ranks, status_keep(job, text_end(text))};
}

void describe_waiting(FILE *out, const job_status *job, const rank_list *ranks,
                      const rank_status *first) {
  describe_ranks(out, job, ranks);
  fputs(first->state != RANK_RUNNING ? " waited"
        : rank_list_size(ranks) == 1 ? " waits"
                                     : " wait",
        out);
}

/* ---- Cycles ---- */

/* Records of different ages may show waits that never held at the same time. */
static bool waited_together(const job_status *job, const node_list *cycle) {
  double last_entered = -INFINITY, first_seen = INFINITY;
  VECTOR_EACH (node, *cycle) {
    const rank_status *rank = &job->ranks.items[*node];
    last_entered = fmax(last_entered, rank->known_at - blocked_thread(rank)->seconds);
    first_seen = fmin(first_seen, rank->known_at);
  }
  return last_entered < first_seen;
}

static void describe_cycle(FILE *out, const job_status *job, const node_list *cycle) {
  for (size_t i = 0; i < cycle->count && i < MOST_STEPS; i++) {
    const rank_status *rank = &job->ranks.items[cycle->items[i]];
    const thread_status *thread = blocked_thread(rank);
    fputs(i ? "; " : "", out);
    print_rank(out, job->component_map, rank->rank);
    fputs(rank->state == RANK_RUNNING ? " waits in " : " waited in ", out);
    describe_site(out, thread->function, thread->place);
    fputs(" for ", out);
    print_rank(out, job->component_map,
               job->ranks.items[cycle->items[(i + 1) % cycle->count]].rank);
  }
  if (cycle->count > MOST_STEPS) {
    fprintf(out, "; and so on, through %zu ranks and back to ", cycle->count);
    print_rank(out, job->component_map, job->ranks.items[cycle->items[0]].rank);
  }
  fputc('.', out);
}

/* The ranks of a cycle that a wildcard has widened, grouped by their calls. */
static void describe_wide_cycle(FILE *out, const job_status *job, const node_list *cycle) {
  bool *listed = allocate(cycle->count, sizeof *listed);
  size_t groups = 0;
  for (size_t i = 0; i < cycle->count && groups <= MOST_STEPS; i++) {
    if (listed[i] || groups++ == MOST_STEPS) continue;
    const rank_status *first = &job->ranks.items[cycle->items[i]];
    const thread_status *call = blocked_thread(first);
    rank_list ranks = {0};
    for (size_t j = i; j < cycle->count; j++) {
      const rank_status *rank = &job->ranks.items[cycle->items[j]];
      if (blocked_thread(rank)->place != call->place) continue;
      listed[j] = true;
      rank_list_add(&ranks, rank->rank, rank->rank);
    }
    fputs(i ? "; " : "", out);
    describe_waiting(out, job, &ranks, first);
    fputs(" in ", out);
    describe_site(out, call->function, call->place);
    rank_list_free(&ranks);
  }
  fprintf(out, "%s. One of them waits for any rank, and all that could send wait themselves.",
          groups > MOST_STEPS ? "; and so on" : "");
  free(listed);
}

static const char *doubt_about(const job_status *job, const node_list *cycle, wait_grade grade) {
  bool polls = false, threads = false;
  VECTOR_EACH (node, *cycle) {
    polls |= blocked_thread(&job->ranks.items[*node])->doing == POLLING;
    threads |= job->ranks.items[*node].many_threads;
  }
  if (grade == WAIT_CERTAIN) return "";
  if (threads) return " This is a deadlock unless another thread ends it (MPI_THREAD_MULTIPLE).";
  if (grade == WAIT_POSSIBLE) return " This is a deadlock unless the work between polls ends it.";
  return polls ? " It is not certain, as a rank that polls may yet give up."
               : " It is not certain, as a message may still be under way or be buffered, or a "
                 "collective may not need every rank.";
}

static void add_cycle(job_status *job, const node_list *cycle, bool is_wide, const bool *stuck,
                      wait_grade grade) {
  static const char *const openings[] = {[WAIT_POSSIBLE] = "Cycle of waits",
                                         [WAIT_LIKELY] = "Likely deadlock",
                                         [WAIT_CERTAIN] = "Deadlock"};
  bool *in_cycle = allocate(job->ranks.count, sizeof *in_cycle);
  VECTOR_EACH (node, *cycle) {
    in_cycle[*node] = true;
    if (grade > WAIT_POSSIBLE) *VECTOR_ADD(job->deadlock) = job->ranks.items[*node].rank;
  }
  rank_list ranks = {0}, others = {0};
  for (size_t n = 0; n < job->ranks.count; n++) {
    int rank = job->ranks.items[n].rank;
    if (stuck[n]) rank_list_add(in_cycle[n] ? &ranks : &others, rank, rank);
  }
  text_builder text;
  fprintf(text_begin(&text), "%s: ", openings[grade]);
  (is_wide ? describe_wide_cycle : describe_cycle)(text.stream, job, cycle);
  if (others.count) {
    fputs(" Stuck as well: ", text.stream);
    describe_ranks(text.stream, job, &others);
    fputc('.', text.stream);
  }
  fputs(doubt_about(job, cycle, grade), text.stream);
  diagnosis_add(job, grade == WAIT_POSSIBLE ? "cycle" : "deadlock", grade == WAIT_CERTAIN, ranks,
                &text);
  rank_list_free(&others);
  free(in_cycle);
}

static bool diagnose_cycle(job_status *job, const waits *found, wait_grade grade) {
  bool *stuck = graph_find_stuck(&found->graph, grade);
  uint32_t start = 0, ranks = (uint32_t)job->ranks.count;
  while (start < ranks && !stuck[start]) start++;
  node_list cycle =
      start < ranks ? graph_find_cycle(&found->graph, stuck, start, ranks) : (node_list){0};
  node_list wide = graph_widen_cycle(&found->graph, stuck, &cycle, ranks);
  const node_list *all = wide.count ? &wide : &cycle;
  bool holds = all->count > 0 && waited_together(job, all);
  if (holds) add_cycle(job, all, wide.count > 0, stuck, grade);
  FREE_ALL(cycle.items, wide.items, stuck);
  return holds;
}

/* ---- Waits that lead to a rank which is not waiting itself ---- */

typedef enum fate {
  FATE_ABORTED,
  FATE_EXITED,
  FATE_DIED,
  FATE_FINISHED,
  FATE_FINALIZING,
  FATE_BUSY,
  FATE_OTHER
} fate;

static const struct {
  const char *kind, *one, *many;
} fates[] = {{"ended_peer", "called MPI_Abort", "called MPI_Abort"},
             {"ended_peer", "exited without MPI_Finalize", "exited without MPI_Finalize"},
             {"ended_peer", "has died", "have died"},
             {"ended_peer", "has finished", "have finished"},
             {"ended_peer", "went on to MPI_Finalize", "went on to MPI_Finalize"},
             {"holdup", "was last seen outside MPI", "were last seen outside MPI"}};

/* `seen_at` is when those who wait for the rank were last seen: a rank that was killed with them
 * did not hold them up by dying. */
static fate fate_of(const rank_status *rank, double seen_at) {
  const thread_status *thread = blocked_thread(rank);
  if (rank->state == RANK_FINISHED) return FATE_FINISHED;
  if (rank->state == RANK_ABORTED) return FATE_ABORTED;
  if (rank->exited) return FATE_EXITED;
  if (rank->state == RANK_DIED &&
      (isinf(seen_at) || (!rank->buffered && seen_at > rank->known_at + TOGETHER_SECONDS)))
    return FATE_DIED;
  if (thread && thread->kind == FUNCTION_FINALIZE) return FATE_FINALIZING;
  bool computes = !thread && rank->threads.items->doing == OUTSIDE_MPI && !rank->recording_off &&
                  !rank->partial;
  return computes ? FATE_BUSY : FATE_OTHER;
}

typedef struct blame {
  const job_status *job;
  const wait_graph *graph;
  fate sought;
  double seen_at;
  bool *applies; /* by node: it cannot go on without a rank of that fate */
} blame;

static bool node_applies(const blame *search, const wait_node *node) {
  size_t count = 0;
  VECTOR_EACH (target, node->targets) count += search->applies[*target];
  return count > 0 && (!node->any || count == node->targets.count);
}

static void mark_culprits(const blame *search, const wait_node *node, bool *marked) {
  VECTOR_EACH (target, node->targets) {
    if (!search->applies[*target] || marked[*target]) continue;
    marked[*target] = true;
    if (*target >= search->job->ranks.count)
      mark_culprits(search, &search->graph->items[*target], marked);
  }
}

/* A launcher kills the others at once when a rank ends badly, so their waits need not have lasted.
 */
static bool is_telling(const blame *search, const rank_status *rank, const wait_node *node) {
  if (node->grade > WAIT_FRESH) return true;
  return rank->state == RANK_DIED && search->sought <= FATE_EXITED && !node->any;
}

static bool waits_for_sets_only(const blame *search, const wait_node *node) {
  VECTOR_EACH (target, node->targets) {
    if (*target < search->job->ranks.count) return false;
  }
  return true;
}

static void add_blame(job_status *job, const blame *search, const bool *marked, rank_list *waiters,
                      const rank_status *first, bool certain) {
  rank_list culprits = {0};
  for (size_t n = 0; n < job->ranks.count; n++) {
    if (!marked[n]) continue;
    rank_list_add(&culprits, job->ranks.items[n].rank, job->ranks.items[n].rank);
    /* In a job that is over, the order of deaths rests on the clocks of different nodes. */
    if (search->sought == FATE_DIED)
      certain &= job->ranks.items[n].state_certain && isinf(search->seen_at);
  }
  text_builder text;
  FILE *out = text_begin(&text);
  fputs(!certain ? "Likely cause: " : search->sought == FATE_BUSY ? "Held up: " : "Cause: ", out);
  describe_waiting(out, job, waiters, first);
  if (rank_list_size(waiters) == 1) {
    fputs(" in ", out);
    describe_site(out, blocked_thread(first)->function, blocked_thread(first)->place);
  }
  fputs(" for ", out);
  describe_ranks(out, job, &culprits);
  fprintf(out, ", which %s.",
          rank_list_size(&culprits) == 1 ? fates[search->sought].one : fates[search->sought].many);
  diagnosis_add(job, fates[search->sought].kind, certain, culprits, &text);
}

static void diagnose_fate(job_status *job, const wait_graph *graph, fate sought, double seen_at) {
  blame search = {job, graph, sought, seen_at, allocate(graph->count, sizeof(bool))};
  size_t ranks = job->ranks.count;
  for (size_t n = 0; n < graph->count; n++)
    search.applies[n] = n < ranks ? fate_of(&job->ranks.items[n], seen_at) == sought
                                  : node_applies(&search, &graph->items[n]);
  bool *marked = allocate(graph->count, sizeof *marked), certain = true;
  rank_list waiters = {0};
  const rank_status *first = NULL;
  for (size_t n = 0; n < ranks; n++) {
    const rank_status *rank = &job->ranks.items[n];
    const wait_node *node = &graph->items[n];
    if (search.applies[n] || !node_applies(&search, node) || !is_telling(&search, rank, node))
      continue;
    /* That a collective lacks a rank which is still at work has a diagnosis of its own. */
    if (sought == FATE_BUSY && waits_for_sets_only(&search, node)) continue;
    first = first ? first : rank;
    certain &= node->grade == WAIT_CERTAIN || node->grade == WAIT_FRESH;
    rank_list_add(&waiters, rank->rank, rank->rank);
    mark_culprits(&search, node, marked);
  }
  if (first) add_blame(job, &search, marked, &waiters, first, certain);
  rank_list_free(&waiters);
  FREE_ALL(marked, search.applies);
}

void status_diagnose(job_status *job) {
  waits found = waits_find(job);
  bool has_cycle = diagnose_cycle(job, &found, WAIT_CERTAIN) ||
                   diagnose_cycle(job, &found, WAIT_LIKELY) ||
                   diagnose_cycle(job, &found, WAIT_POSSIBLE);
  diagnose_mismatches(job, &found);
  double seen_at = job->in_state[RANK_RUNNING] ? INFINITY : 0;
  VECTOR_EACH (rank, job->ranks) seen_at = fmax(seen_at, rank->known_at);
  for (fate sought = 0; sought < FATE_BUSY; sought++)
    diagnose_fate(job, &found.graph, sought, seen_at);
  diagnose_absences(job, &found);
  if (!has_cycle) diagnose_fate(job, &found.graph, FATE_BUSY, seen_at);
  waits_free(&found);
}
