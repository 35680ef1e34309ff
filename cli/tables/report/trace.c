/* What a trace shows: its matching, its wait states and its critical path. */
#include "cli/support/units.h"
#include "cli/tables/report/tables.h"

static void fill_trace(cell *row, const void *item) {
  const trace_profile *trace = item;
  const match_counts *counts = &trace->matching;
  double if_traced = trace->ranks ? 1 : NAN;
  PUT_COUNT(row, "ranks", trace->ranks, PLAIN, "the traced ranks; 0 without a trace");
  PUT_COUNT(row, "calls", trace->calls, SUM, "the traced calls", "traced calls");
  PUT_COUNT(row, "messages", counts->messages, SUM, "the matched messages", "matched messages");
  PUT_COUNT(row, "unmatched_sends", counts->unmatched_sends, SUM, "the sends without a receive");
  PUT_COUNT(row, "unmatched_receives", counts->unmatched_receives, SUM,
            "the receives without a send");
  cell *reasons = PUT_GROUP(row, "unmatched", "those sends and receives, by reason");
  for (int reason = 0; reason < UNMATCHED_REASONS; reason++)
    PUT_COUNT(reasons, unmatched_reasons[reason].name, counts->unmatched[reason], SUM,
              unmatched_reasons[reason].cause);
  PUT_COUNT(row, "cancelled", counts->cancelled, SUM, "the cancelled requests");
  PUT_COUNT(row, "collective_calls", counts->collective_calls, SUM, "the calls of collectives");
  PUT_COUNT(row, "unmatched_collective_calls", counts->unmatched_collective_calls, SUM,
            "those that lack a member's call");
  PUT_COUNT(row, "clocks", trace->clocks, PLAIN, "the nodes, but for those that share a clock");
  PUT_SECONDS(row, "clock_uncertainty", if_traced * trace->clock_uncertainty, PLAIN,
              "the most that two ranks' times may be off");
  PUT_SECONDS(row, "clock_correction", if_traced * trace->clock_correction, PLAIN,
              "the most that messages moved a node from its wall clock");
  PUT_SECONDS(row, "critical_path_seconds", if_traced * trace->path_seconds, PLAIN,
              "the length of the critical path", "critical path");
  PUT_SHARE(row, NULL, trace->path_mpi_share, "of the critical path", "critical path in MPI");
  PUT_SECONDS(row, "ideal_seconds", trace->ideal_seconds > 0 ? trace->ideal_seconds : NAN, PLAIN,
              "the run on a network that takes no time; only from a whole trace", "ideal time");
  PUT_SECONDS(row, "kept_from", trace->kept_from > 0 ? trace->kept_from : NAN, PLAIN,
              "where the stretch that all ranks kept begins, if older events were overwritten",
              "trace kept from");
  PUT_FLAG(row, "waiting_is_measured", trace->waiting_is_measured,
           "the ranks' `waiting_seconds` come from the trace");
}

static bool has_trace(const void *model) { return ((const profile *)model)->trace.ranks > 0; }
static bool has_regions(const void *model) { return ((const profile *)model)->regions.count > 0; }

DEFINE_TABLE(trace, NULL, "How much of the trace could be matched.", SINGLE_OF(profile, trace),
             fill_trace, has_trace);

static void put_region(cell *row, const char *innermost, region_path path, unsigned flags) {
  cell *name = PUT_TEXT(row, "region", innermost,
                        "the innermost region; for a call site, where most of the time was",
                        "Region", TO_RIGHT | flags | shown_if(has_regions(row->model)));
  spell_as(name, path.count ? region_path_text(path) : copy_text("(none)"));
  put_path(row, path);
}

/* ---- Wait states ---- */

static char *cause_phrase(const profile *model, const wait_profile *wait) {
  if (!wait->kind) return NULL;
  char *rank = profile_rank_label(model, wait->cause_rank);
  char *position = call_position(wait->cause_place, wait->cause_callers);
  char *text = format_text(wait->cause_share > 0.995 ? "rank %s, %s" : "rank %s, %s (%s)", rank,
                           position, human_percent(wait->cause_share).text);
  FREE_ALL(position, rank);
  return text;
}

static void put_kind(cell *row, const wait_profile *wait, const char *heading) {
  PUT_TEXT(row, "kind", wait->kind, "the kind of wait, such as `late_sender`", heading,
           IN_SUMMARY | TO_LEFT | NAMES_ROW);
}

static void put_waiting(cell *row, const wait_profile *wait) {
  const profile *model = row->model;
  const rank_profile *culprit = wait->kind ? profile_rank(model, wait->cause_rank) : NULL;
  put_component(row, wait->component);
  PUT_COUNT(row, "calls", wait->count, SUM, "the calls that waited", "Calls");
  PUT_SECONDS(row, "seconds", wait->seconds, SUM, "the time lost", "Time", IN_SUMMARY | TO_LEFT);
  cell *cause = PUT_GROUP(row, "caused_by", "the call that was waited for the longest");
  PUT_RANK(cause, "rank", wait->cause_rank, "the late rank");
  put_component(cause, culprit ? culprit->component : NO_ID);
  put_call(cause, wait->cause_function, wait->cause_place, wait->cause_callers);
  PUT_SECONDS(cause, "seconds", wait->cause_seconds, SUM, "its part of the time lost");
  PUT_TEXT(row, NULL, wait->cause_function, "the MPI function that came late", "Waits for",
           TO_RIGHT);
  PUT_OWN_TEXT(row, NULL, cause_phrase(model, wait),
               "the late rank and line, and their share of the time if that is not all",
               "Caused most by", IN_SUMMARY | TO_RIGHT);
}

static void fill_site_wait(cell *row, const void *item) {
  const wait_profile *wait = item;
  put_kind(row, wait, "Wait state");
  put_call(row, wait->function, wait->place, wait->callers);
  PUT_OWN_TEXT(row, NULL, call_phrase(wait->function, wait->place, wait->callers),
               "the call that waits", "Waits in", IN_SUMMARY | TO_RIGHT);
  put_region(row, wait->region, wait->path, 0);
  PUT_COUNT(row, "ranks", wait->ranks, PLAIN, "the ranks that waited");
  put_waiting(row, wait);
}

/* Servers wait by design, and under 1% of the ranks' time is not worth a line. */
static double weigh_wait(const void *model, const void *item) {
  const wait_profile *wait = item;
  bool serves = ((const profile *)model)->components.items[wait->component].server;
  return serves || wait->share < 0.01 ? 0 : wait->seconds;
}

DEFINE_TABLE(
    waits, "Wait states",
    "The time lost because another rank was late, for each kind of wait, component and call site.",
    ROWS_OF(profile, waits), fill_site_wait, .weight = weigh_wait);

static void fill_region_wait(cell *row, const void *item) {
  const wait_profile *wait = item;
  put_kind(row, wait, "Waits by region");
  put_region(row, wait->region, wait->path, 0);
  put_waiting(row, wait);
}

DEFINE_TABLE(region_waits, "Waits by region",
             "The wait states, for each kind, component and region.",
             ROWS_OF(profile, trace.region_waits), fill_region_wait, has_regions);

static void fill_component_wait(cell *row, const void *item) {
  put_kind(row, item, "Waits in all");
  put_waiting(row, item);
}

DEFINE_TABLE(component_waits, "Waits in all", "The wait states, for each kind and component.",
             ROWS_OF(profile, trace.component_waits), fill_component_wait);

/* ---- The critical path ---- */

static void put_path_time(cell *row, double seconds, double share) {
  PUT_SECONDS(row, "seconds", seconds, PLAIN, "its time on the critical path", "On the path");
  PUT_SHARE(row, NULL, share, "of the whole path", "Share");
}

static void fill_path_part(cell *row, const void *item) {
  const path_profile *part = item;
  put_call(row, part->function, part->place, part->callers);
  PUT_FLAG(row, "in_mpi", part->in_mpi, "it is the call, and not the work before the call");
  put_region(row, part->region, part->path, 0);
  put_component(row, part->component);
  put_path_time(row, part->seconds, part->share);
  PUT_SECONDS(row, "mean_seconds", part->mean_seconds, MEAN,
              "that work, on the traced ranks of the component");
  char *call = call_phrase(part->function, part->place, part->callers);
  PUT_OWN_TEXT(
      row, NULL,
      call ? format_text("%s%s", part->in_mpi ? "" : "work before ", call) : copy_text("work"),
      "a call, or the work that leads up to one", "Doing", TO_RIGHT | NAMES_ROW);
  free(call);
}

DEFINE_TABLE(critical_path, "Critical path",
             "The parts of the chain of work and messages that set the length of the run.",
             ROWS_OF(profile, critical_path), fill_path_part);

static void fill_path_region(cell *row, const void *item) {
  const path_profile *part = item;
  put_region(row, part->region, part->path, NAMES_ROW);
  put_component(row, part->component);
  put_path_time(row, part->seconds, part->share);
}

DEFINE_TABLE(critical_path_regions, "Path by region",
             "The critical path in each region, without the regions within it.",
             ROWS_OF(profile, trace.path_regions), fill_path_region, has_regions);

static void fill_path_rank(cell *row, const void *item) {
  const path_rank *part = item;
  PUT_RANK(row, "rank", part->rank, "the world rank", "Rank", TO_RIGHT | NAMES_ROW);
  put_path_time(row, part->seconds, part->share);
}

DEFINE_TABLE(critical_path_ranks, "Path by rank", "The critical path on each rank that it visits.",
             ROWS_OF(profile, trace.path_ranks), fill_path_rank, .grows_with_ranks = true);
