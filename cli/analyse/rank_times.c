/* Where one rank's time went. */
#include <string.h>

#include "cli/analyse/steps.h"

double open_call_seconds(const process_view *process, const thread_view *thread) {
  const thread_record *record = &thread->record;
  if (!record->entered_at || record->exited) return 0;
  return process_span(process, record->entered_at, process->last_known_at);
}

static bool mostly_waits(const function_record *function) {
  switch (function->kind) {
    case FUNCTION_RECEIVE:
    case FUNCTION_PROBE:
    case FUNCTION_WAIT_ALL:
    case FUNCTION_WAIT_ANY:
    case FUNCTION_POLL: return true;
    default:
      return function->kind == FUNCTION_COLLECTIVE && function->operation == OPERATION_BARRIER;
  }
}

typedef struct thread_times {
  double mpi_seconds, waiting_seconds;
} thread_times;

static thread_times measure_thread(const process_view *process, const thread_view *thread) {
  thread_times times = {0};
  VECTOR_EACH (entry, thread->sites) {
    const site_record *site = *entry;
    const function_record *function = process_function(process, site->function);
    if (!in_window(function->kind)) continue;
    double seconds = process_seconds(process, site->ticks);
    if (site->id == thread->record.site) seconds += open_call_seconds(process, thread);
    times.mpi_seconds += seconds;
    if (mostly_waits(function)) times.waiting_seconds += seconds;
  }
  return times;
}

static void measure_window(const process_view *process, rank_facts *facts) {
  const process_record *record = &process->record;
  facts->setup_seconds = facts->setup_mpi_seconds = NAN;
  if (!record->window_opened_at) return;
  bool closed = record->window_closed_at != 0;
  facts->wall_seconds = process_span(process, record->window_opened_at,
                                     closed ? record->window_closed_at : process->last_known_at);
  facts->row.seconds =
      fmin(facts->wall_seconds,
           process_span(process, record->window_opened_clock,
                        closed ? record->window_closed_clock : process_last_clock(process)));
  facts->off_by = process_frame(process, record->off_by);
  if (!record->setup_done_at) return;
  facts->setup_seconds = fmin(facts->row.seconds, process_span(process, record->window_opened_clock,
                                                               record->setup_done_clock));
  facts->setup_mpi_seconds =
      fmin(facts->setup_seconds, process_seconds(process, record->setup_mpi_ticks));
}

static void measure_threads(const process_view *process, rank_facts *facts) {
  rank_profile *row = &facts->row;
  VECTOR_EACH (thread, process->threads) {
    thread_times times = measure_thread(process, thread);
    if (thread->number == process->record.main_thread) {
      row->mpi_seconds = fmin(times.mpi_seconds, row->seconds);
      row->waiting_seconds = fmin(times.waiting_seconds, row->mpi_seconds);
    } else {
      row->thread_mpi_seconds += times.mpi_seconds;
    }
  }
  row->threads = (int)process->threads.count;
  row->outside_seconds = row->seconds - row->mpi_seconds;
  row->transfer_seconds = row->mpi_seconds - row->waiting_seconds;
}

void rank_measure(const process_view *process, rank_facts *facts) {
  const process_record *record = &process->record;
  measure_window(process, facts);
  measure_threads(process, facts);
  counters_add(facts->row.counters, process, &record->header);
  facts->life_seconds = process_span(process, record->first_anchor.ticks, process->last_known_at);
  estimate_cost(process, facts);
  facts->simulated_seconds = record->model_last - record->model_first;
  facts->simulating_seconds = process_span(process, record->model_first_at, record->model_last_at);
  /* A rank that is not bound may run on every CPU, but uses only as many as it has threads. */
  facts->cores = record->cores < process->threads.count ? (int)record->cores : facts->row.threads;
  if (facts->cores < 1) facts->cores = 1;
}
