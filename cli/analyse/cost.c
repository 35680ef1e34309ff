/* Estimates what mpitap itself cost a rank: what the recorder timed of its own work, and for the
 * rest, the samples that fell in it, or else what it counted times a price. */
#include "cli/analyse/steps.h"
#include "cli/read/storage.h"
#include "cli/support/text.h"
#include "cli/support/units.h"
#include "core/base/settings.h"
#include "core/base/skip.h"

/* In clock pairs, each of which the rank has measured on its own CPU. */
typedef struct price_list {
  double timed_call, failed_poll, local_call;
  double request; /* beside the calls that start and complete it; a mean of sends and receives */
  double timer;   /* a start and a stop */
} price_list;

/* The prices in a tight loop, as tests/benchmark/overhead.py measures them. */
static const price_list profiled = {
    .timed_call = 1.05, .failed_poll = 1.0, .local_call = 0.15, .request = 0.5, .timer = 1.15};
static const price_list traced = {
    .timed_call = 1.2, .failed_poll = 1.0, .local_call = 0.15, .request = 1.2, .timer = 1.75};
static const double hooks_price = 0.3; /* more for each call, with a plugin */
static const double untimed_poll_price = 0.4;

enum { LEAST_SAMPLES = 20 }; /* chance then errs by less than a quarter */

static double price_of_calls(const price_list *prices, function_kind kind, uint64_t all,
                             uint64_t failed_polls, uint64_t untimed_polls) {
  double calls = (double)all, failed = fmin(calls, (double)failed_polls);
  double untimed = fmin(failed, (double)untimed_polls);
  if (kind == FUNCTION_LOCAL) return calls * prices->local_call;
  return (calls - failed) * prices->timed_call + (failed - untimed) * prices->failed_poll +
         untimed * untimed_poll_price;
}

/* MPI_Startall starts several requests, which show only in its messages. */
static double requests_of(const process_view *process, const thread_view *thread, double starts) {
  double messages = 0;
  VECTOR_EACH (size, thread->sizes) {
    if (process_function(process, (*size)->function)->kind == FUNCTION_START)
      messages += (double)(*size)->calls;
  }
  return fmax(starts, messages);
}

static double clock_pairs_of(const process_view *process, const thread_view *thread, bool hooked) {
  const price_list *prices = process->record.flags & PROCESS_TRACED ? &traced : &profiled;
  double pairs = 0, starts = 0;
  VECTOR_EACH (site, thread->sites) {
    function_kind kind = process_function(process, (*site)->function)->kind;
    pairs +=
        price_of_calls(prices, kind, (*site)->calls, (*site)->failed_polls, (*site)->untimed_polls);
    if (hooked) pairs += (double)(*site)->calls * hooks_price;
    if (kind == FUNCTION_START) starts += (double)(*site)->calls;
  }
  VECTOR_EACH (region, thread->regions) pairs += (double)(*region)->calls * prices->timer;
  return pairs + requests_of(process, thread, starts) * prices->request;
}

/* Amid a program's work a call finds the caches cold, and its delay passes on to other ranks. The
 * benchmark's applications so lose three times the prices. Runs of version 1 keep their figure. */
static double markup_for_work(const process_view *process, double life_in_clock_pairs) {
  static const double tight = 8, loose = 30,
                      most = 3; /* the first two: clock pairs for each call */
  if (process->node->version == 1) return 1;
  double calls = 1;
  VECTOR_EACH (thread, process->threads) {
    VECTOR_EACH (site, thread->sites) calls += (double)(*site)->calls;
    VECTOR_EACH (region, thread->regions) calls += (double)(*region)->calls;
  }
  double looseness = (life_in_clock_pairs / calls - tight) / (loose - tight);
  return 1 + (most - 1) * fmin(1, fmax(0, looseness));
}

/* Threads pay side by side, so the rank is held up by the one that pays most. */
void estimate_cost(const process_view *process, rank_facts *facts) {
  const char *plugins = process_setting(process, setting_table[SETTING_PLUGINS].name);
  double pairs = 0;
  VECTOR_EACH (thread, process->threads)
    pairs = fmax(pairs, clock_pairs_of(process, thread, plugins && *plugins));
  /* Samples do not say which thread paid, so they serve only where there is one. */
  const sampler_record *sampler = process->threads.count == 1 ? process->sampler : NULL;
  facts->cost_is_sampled = sampler && sampler->recorder_samples >= LEAST_SAMPLES;
  double pair = process->record.clock_pair_ticks * process->seconds_per_tick;
  facts->clock_pair_seconds = pair * markup_for_work(process, ratio(facts->life_seconds, pair));
  double calls = facts->cost_is_sampled ? 1e-9 * (double)sampler->recorder_ns
                                        : pairs * facts->clock_pair_seconds;
  facts->cost_seconds = process_seconds(process, process->record.own_ticks) + calls;
}

typedef struct function_cost {
  const char *name;
  double share;
} function_cost;

static int costliest_first(const void *a, const void *b) {
  return COMPARE(((const function_cost *)b)->share, ((const function_cost *)a)->share);
}

/* Names the functions that cost most by their prices, and the --skip that would help. */
static const char *cost_advice(profile *model) {
  enum { MOST_NAMED = 3 };
  static const double least_named = 0.003, least_skipped = 0.0005;
  const price_list *prices = model->run.traced_ranks ? &traced : &profiled;
  VECTOR(function_cost) costs = {0};
  VECTOR_EACH (row, model->calls) {
    const call_totals *sum = &row->total;
    double pairs =
        price_of_calls(prices, row->kind, sum->calls, sum->failed_polls, sum->untimed_polls);
    *VECTOR_ADD(costs) = (function_cost){row->function, pairs * model->run.clock_pair_share};
  }
  VECTOR_SORT(costs, costliest_first);
  const char *named = "", *skip = "";
  double saved = 0;
  VECTOR_EACH (cost, costs) {
    if (cost - costs.items < MOST_NAMED && cost->share >= least_named)
      named = profile_text(model, "%s%s%s", named,
                           *named ? ", " : " The calls that cost most: ", cost->name);
    if (cost->share < least_skipped || !skip_list_has("*", cost->name)) continue;
    skip = profile_text(model, "%s%s%s", skip, *skip ? "," : "", cost->name);
    saved += cost->share;
  }
  free(costs.items);
  named = profile_text(model, "%s%s", named, *named ? "." : "");
  if (saved < least_named) return named;
  return profile_text(model, "%s --skip %s would save about %s.", named, skip,
                      human_percent(saved).text);
}

void explain_cost(profile *model) {
  static const double notable = 0.02;
  run_facts *run = &model->run;
  uint64_t untimed = 0;
  VECTOR_EACH (row, model->calls) untimed += row->total.untimed_polls;
  const char *basis = "a price for each call";
  if (run->ranks_with_sampled_cost)
    basis = (size_t)run->ranks_with_sampled_cost == model->ranks.count
                ? "samples"
                : "samples, or on some ranks a price for each call";
  const char *advice = run->cost_share > notable ? cost_advice(model) : "";
  const char *polls = !untimed
                          ? ""
                          : profile_text(model, " The time of %s failed polls is an estimate too.",
                                         human_count(untimed).text);
  run->cost_note = profile_text(model, "The cost comes from %s.%s%s", basis, advice, polls);
  run->has_cost_advice = *advice || *polls;
}
