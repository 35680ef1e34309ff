#include "cli/trace/call_keeper.h"

#include <math.h>

enum { LONGEST_WAITS = 16, MEDIAN_SAMPLE = 255 };

struct call_keeper {
  const timeline *line;
  const uint32_t *components;
  size_t most_calls, most_ranks;
  bool aimed;
  bool *chosen;                  /* by process: its calls are kept */
  moment longest[LONGEST_WAITS]; /* the longest first */
  VECTOR(moment) moments;
  kept_calls kept;
};

/* ---- Ranks ---- */

static void choose_rank(call_keeper *keeper, int rank) {
  const trace_process *process = timeline_process(keeper->line, rank);
  if (!process || keeper->chosen[process->id] || keeper->components[process->id] == NO_ID ||
      keeper->kept.ranks.count == keeper->most_ranks)
    return;
  keeper->chosen[process->id] = true;
  *VECTOR_ADD(keeper->kept.ranks) = rank;
}

call_keeper *keeper_start(const timeline *line, const uint32_t *components, size_t most_calls,
                          size_t most_ranks) {
  call_keeper *keeper = allocate(1, sizeof *keeper);
  *keeper = (call_keeper){line, components, most_calls, most_ranks,
                          .chosen = allocate(line->processes.count, sizeof(bool))};
  size_t ranks = 0;
  VECTOR_EACH (process, line->processes) ranks += components[process->id] != NO_ID;
  if (ranks > most_ranks) return keeper;
  keeper->kept.cutoff = INFINITY;
  VECTOR_EACH (process, line->processes) choose_rank(keeper, process->rank);
  return keeper;
}

/* ---- Calls ---- */

static void add_message(call_flow *flow, const trace_detail *detail) {
  if (!flow->messages++) {
    flow->peer = detail->peer;
    flow->tag = detail->tag;
  }
  flow->bytes += detail->bytes;
}

call_traffic traffic_of(const trace_event *event) {
  call_traffic traffic = {0};
  for (size_t index = 0; index < event->detail_count; index++) {
    const trace_detail *detail = &event->details[index];
    switch (detail->kind) {
      case DETAIL_SEND:
      case DETAIL_ISEND: add_message(&traffic.sent, detail); break;
      case DETAIL_RECEIVE:
      case DETAIL_RECEIVED: add_message(&traffic.received, detail); break;
      case DETAIL_COLLECTIVE:
      case DETAIL_ICOLLECTIVE:
      case DETAIL_TRANSFER:
        traffic.sent.bytes += detail->bytes;
        traffic.received.bytes += detail->bytes_received;
        break;
      default: break;
    }
  }
  return traffic;
}

static int least_remote_first(const void *a, const void *b) {
  return COMPARE(((const kept_call *)a)->remoteness, ((const kept_call *)b)->remoteness);
}

static int smallest_first(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

/* Drops about half of the calls; before the aim, when all are equally remote, all of them. */
static void drop_remote_calls(kept_calls *kept) {
  double sample[MEDIAN_SAMPLE];
  for (size_t index = 0; index < MEDIAN_SAMPLE; index++)
    sample[index] = kept->calls.items[index * kept->calls.count / MEDIAN_SAMPLE].remoteness;
  qsort(sample, MEDIAN_SAMPLE, sizeof *sample, smallest_first);
  kept->cutoff = sample[MEDIAN_SAMPLE / 2];
  size_t count = 0;
  VECTOR_EACH (call, kept->calls) {
    if (call->remoteness < kept->cutoff) kept->calls.items[count++] = *call;
  }
  kept->calls.count = count;
}

/* Waits that end together, as those of one collective do, are one moment. */
static void note_wait(call_keeper *keeper, moment wait) {
  moment *longest = keeper->longest;
  if (moment_length(&wait) <= moment_length(&longest[LONGEST_WAITS - 1])) return;
  size_t place = 0;
  while (place < LONGEST_WAITS - 1 && longest[place].to != wait.to) place++;
  if (moment_length(&wait) <= moment_length(&longest[place])) return;
  for (; place > 0 && moment_length(&longest[place - 1]) < moment_length(&wait); place--)
    longest[place] = longest[place - 1];
  longest[place] = wait;
}

void keeper_add(call_keeper *keeper, const trace_thread *thread, kept_call call) {
  kept_calls *kept = &keeper->kept;
  const trace_process *process = thread->process;
  if (!thread->is_main || keeper->components[process->id] == NO_ID) return;
  call.rank = process->rank;
  if (!keeper->aimed)
    note_wait(keeper,
              (moment){call.entered, call.entered + call.waited, call.rank, call.cause_rank});
  if (!keeper->chosen[process->id]) return;
  call.remoteness = keeper->aimed ? remoteness_of(kept, call.entered, call.left) : 0;
  if (call.remoteness >= kept->cutoff) return;
  *VECTOR_ADD(kept->calls) = call;
  if (kept->calls.count > 2 * keeper->most_calls) drop_remote_calls(kept);
}

/* ---- Moments ---- */

void keeper_add_moment(call_keeper *keeper, moment when) {
  if (moment_length(&when) > 0) *VECTOR_ADD(keeper->moments) = when;
}

static int longest_first(const void *a, const void *b) {
  return COMPARE(moment_length(b), moment_length(a));
}

/* A wait is explained where it ends, by the late rank's call. If one thing took most of any other
 * moment, it covers the middle. */
static void add_point(kept_calls *kept, const moment *when) {
  trace_time point = when->cause_rank >= 0 ? when->to : when->from + moment_length(when) / 2;
  VECTOR_EACH (known, kept->points) {
    if (*known == point) return;
  }
  *VECTOR_ADD(kept->points) = point;
}

bool keeper_aim(call_keeper *keeper) {
  kept_calls *kept = &keeper->kept;
  keeper->aimed = true;
  for (size_t index = 0; index < LONGEST_WAITS; index++)
    keeper_add_moment(keeper, keeper->longest[index]);
  VECTOR_SORT(keeper->moments, longest_first);
  VECTOR_EACH (when, keeper->moments) {
    add_point(kept, when);
    choose_rank(keeper, when->rank);
    choose_rank(keeper, when->cause_rank);
  }
  if (!kept->points.count) *VECTOR_ADD(kept->points) = keeper->line->end / 2;
  if (!kept->ranks.count) {
    VECTOR_EACH (process, keeper->line->processes) choose_rank(keeper, process->rank);
  }
  VECTOR_EACH (call, kept->calls) call->remoteness = remoteness_of(kept, call->entered, call->left);
  bool incomplete = isfinite(kept->cutoff);
  kept->cutoff = INFINITY;
  return incomplete;
}

static int lowest_first(const void *a, const void *b) {
  return COMPARE(*(const int *)a, *(const int *)b);
}

kept_calls keeper_end(call_keeper *keeper) {
  kept_calls kept = keeper->kept;
  VECTOR_SORT(kept.calls, least_remote_first);
  VECTOR_SORT(kept.ranks, lowest_first);
  FREE_ALL(keeper->chosen, keeper->moments.items, keeper);
  return kept;
}
