/* Estimates what mpitap itself cost a rank: what the recorder timed of its own work, and for the
 * rest, what it counted times a price. */
#include "cli/analyse/steps.h"
#include "core/base/settings.h"

/* In clock pairs, each of which the rank has measured on its own CPU. */
typedef struct price_list {
  double timed_call, failed_poll, local_call;
  double request; /* beside the calls that start and complete it; a mean of sends and receives */
  double timer;   /* a start and a stop */
} price_list;

/* All the prices, from the tables of docs/performance.md: the middle of both MPIs and all bindings.
 */
static const price_list profiled = {
    .timed_call = 1.05, .failed_poll = 1.0, .local_call = 0.15, .request = 0.5, .timer = 1.15};
static const price_list traced = {
    .timed_call = 1.2, .failed_poll = 1.0, .local_call = 0.15, .request = 1.2, .timer = 1.75};
static const double hooks_price = 0.3; /* more for each call, with a plugin */

static double price_of_site(const price_list *prices, function_kind kind, const site_record *site) {
  double calls = (double)site->calls, failed = fmin(calls, (double)site->failed_polls);
  if (kind == FUNCTION_LOCAL) return calls * prices->local_call;
  return (calls - failed) * prices->timed_call + failed * prices->failed_poll;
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
    pairs += price_of_site(prices, kind, *site);
    if (hooked) pairs += (double)(*site)->calls * hooks_price;
    if (kind == FUNCTION_START) starts += (double)(*site)->calls;
  }
  VECTOR_EACH (region, thread->regions) pairs += (double)(*region)->calls * prices->timer;
  return pairs + requests_of(process, thread, starts) * prices->request;
}

/* Threads pay side by side, so the rank is held up by the one that pays most. */
double estimate_cost(const process_view *process) {
  const char *plugins = process_setting(process, setting_table[SETTING_PLUGINS].name);
  double pairs = 0;
  VECTOR_EACH (thread, process->threads)
    pairs = fmax(pairs, clock_pairs_of(process, thread, plugins && *plugins));
  return process_seconds(process, process->record.own_ticks) +
         pairs * process->record.clock_pair_ticks * process->seconds_per_tick;
}
