#include "cli/tables/trace_sections.h"

static void put_region(cell *row, const char *innermost, region_path names) {
  put_text(row, "region", innermost);
  put_path(row, names);
}

static void put_waiting(cell *row, const profile *model, const wait_profile *wait) {
  const rank_profile *culprit = wait->kind ? profile_rank(model, wait->cause_rank) : NULL;
  put_text(row, "component", component_name(model, wait->component));
  put_count(row, "calls", wait->count);
  put_figure(row, "seconds", wait->seconds);
  cell *cause = put(row, "caused_by", CELL_GROUP);
  put_number(cause, "rank", wait->cause_rank);
  put_text(cause, "component", culprit ? component_name(model, culprit->component) : NULL);
  put_text(cause, "function", wait->cause_function);
  put_place(cause, wait->cause_place);
  put_callers(cause, wait->cause_callers);
  put_figure(cause, "seconds", wait->cause_seconds);
}

void fill_wait(cell *row, const profile *model, const void *item) {
  const wait_profile *wait = item;
  put_text(row, "kind", wait->kind);
  put_text(row, "function", wait->function);
  put_place(row, wait->place);
  put_callers(row, wait->callers);
  put_region(row, wait->region, wait->path);
  put_number(row, "ranks", wait->ranks);
  put_waiting(row, model, wait);
}

void fill_region_wait(cell *row, const profile *model, const void *item) {
  const wait_profile *wait = item;
  put_text(row, "kind", wait->kind);
  put_region(row, wait->region, wait->path);
  put_waiting(row, model, wait);
}

void fill_component_wait(cell *row, const profile *model, const void *item) {
  put_text(row, "kind", ((const wait_profile *)item)->kind);
  put_waiting(row, model, item);
}

void fill_path_region(cell *row, const profile *model, const void *item) {
  const path_profile *step = item;
  put_region(row, step->region, step->path);
  put_text(row, "component", component_name(model, step->component));
  put_figure(row, "seconds", step->seconds);
}

void fill_path(cell *row, const profile *model, const void *item) {
  const path_profile *step = item;
  put_text(row, "function", step->function);
  put_place(row, step->place);
  put_callers(row, step->callers);
  put_flag(row, "in_mpi", step->in_mpi);
  fill_path_region(row, model, item);
  put_figure(row, "mean_seconds", step->mean_seconds);
}

void fill_path_rank(cell *row, const profile *model, const void *item) {
  const path_rank *part = item;
  (void)model;
  put_number(row, "rank", part->rank);
  put_figure(row, "seconds", part->seconds);
}

void fill_trace(cell *row, const profile *model, const void *item) {
  static const char *const reasons[UNMATCHED_REASONS] = {
      "not_traced", "recording_off", "trace_ended", "order_unknown", "unknown_communicator"};
  const trace_profile *trace = item;
  const match_counts *counts = &trace->matching;
  (void)model;
  put_number(row, "ranks", trace->ranks);
  put_count(row, "calls", trace->calls);
  put_count(row, "messages", counts->messages);
  put_count(row, "unmatched_sends", counts->unmatched_sends);
  put_count(row, "unmatched_receives", counts->unmatched_receives);
  cell *unmatched = put(row, "unmatched", CELL_GROUP);
  for (int reason = 0; reason < UNMATCHED_REASONS; reason++)
    put_count(unmatched, reasons[reason], counts->unmatched[reason]);
  put_count(row, "cancelled", counts->cancelled);
  put_count(row, "collective_calls", counts->collective_calls);
  put_count(row, "unmatched_collective_calls", counts->unmatched_collective_calls);
  put_number(row, "clocks", trace->clocks);
  put_figure(row, "clock_uncertainty", trace->ranks ? trace->clock_uncertainty : NAN);
  put_figure(row, "clock_correction", trace->ranks ? trace->clock_correction : NAN);
  put_figure(row, "critical_path_seconds", trace->ranks ? trace->path_seconds : NAN);
  put_flag(row, "waiting_is_measured", trace->waiting_is_measured);
}
