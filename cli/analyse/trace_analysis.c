/* Replays the trace, and puts its wait states and its critical path into the model. */
#include <math.h>

#include "cli/analyse/moments.h"
#include "cli/analyse/steps.h"
#include "cli/trace/align.h"
#include "cli/trace/replay.h"

static const char *const wait_kind_names[WAIT_KINDS] = {
    "late_sender", "late_receiver", "wait_at_collective", "late_broadcast", "early_reduce"};

/* Of a region's or a component's row, which has no site. */
static const trace_site no_site = {.id = NO_ID};

static caller_list callers_of(const trace_site *site) {
  return site->place_count > 1 ? (caller_list){site->places + 1, site->place_count - 1}
                               : (caller_list){0};
}

static const code_place *place_of(const trace_site *site) {
  return site->place_count ? site->places[0] : NULL;
}

static region_path path_of(timeline *line, uint32_t region) {
  if (region == NO_ID) return (region_path){0};
  return (region_path){timeline_region_path(line, region), line->regions.items[region].depth};
}

static const char *innermost(region_path path) {
  return path.count ? path.items[path.count - 1] : NULL;
}

static uint32_t component_of(const profile *model, const trace_process *process) {
  const rank_profile *rank = profile_rank(model, process->rank);
  return rank ? rank->component : NO_ID;
}

/* ---- Wait states ---- */

typedef enum wait_grouping { BY_SITE, BY_REGION, BY_COMPONENT } wait_grouping;

typedef struct wait_group {
  wait_profile row;
  double region_seconds; /* of the region that `row` names */
} wait_group;

static double add_to(hash_table *sums, uint32_t group, uint32_t first, uint32_t second,
                     double seconds) {
  uint32_t key[] = {group, first, second};
  return *(double *)table_at(sums, key, sizeof key) += seconds;
}

static void add_tally(timeline *line, hash_table *groups, hash_table *sums, wait_grouping grouping,
                      const wait_tally *tally) {
  const activity *where = tally->where;
  const trace_site *site = grouping == BY_SITE ? where->site : &no_site;
  uint32_t key[] = {tally->kind, where->component,
                    grouping == BY_REGION ? where->region : site->id};
  uint32_t number = table_intern(groups, key, sizeof key);
  wait_group *group = table_value(groups, number);
  wait_profile *row = &group->row;
  double seconds = 1e-9 * tally->time;
  row->kind = wait_kind_names[tally->kind];
  row->function = site->function;
  row->place = place_of(site);
  row->callers = callers_of(site);
  row->component = where->component;
  row->count += tally->calls;
  row->ranks += grouping == BY_SITE ? tally->new_ranks : 0;
  row->seconds += seconds;
  if (moment_length(&tally->worst) > moment_length(&row->worst)) {
    row->worst = tally->worst;
    row->worst_cause_place = place_of(tally->culprit_site);
  }

  double caused = add_to(sums, number, tally->culprit->id, tally->culprit_site->id, seconds);
  if (caused > row->cause_seconds) {
    row->cause_seconds = caused;
    row->cause_rank = tally->culprit->rank;
    row->cause_function = tally->culprit_site->function;
    row->cause_place = place_of(tally->culprit_site);
    row->cause_callers = callers_of(tally->culprit_site);
  }
  double in_region = add_to(sums, number, NO_ID, where->region, seconds);
  if (grouping != BY_COMPONENT && in_region > group->region_seconds) {
    group->region_seconds = in_region;
    row->path = path_of(line, where->region);
    row->region = innermost(row->path);
  }
}

static int longest_wait_first(const void *a, const void *b) {
  return COMPARE(((const wait_profile *)b)->seconds, ((const wait_profile *)a)->seconds);
}

static wait_list group_waits(timeline *line, const replay_result *sums, wait_grouping grouping) {
  hash_table *groups = table_create(sizeof(wait_group)), *parts = table_create(sizeof(double));
  VECTOR_EACH (tally, sums->waits) add_tally(line, groups, parts, grouping, *tally);
  wait_list rows = {0};
  for (uint32_t number = 0; number < table_count(groups); number++)
    *VECTOR_ADD(rows) = ((const wait_group *)table_value(groups, number))->row;
  VECTOR_SORT(rows, longest_wait_first);
  table_destroy(groups);
  table_destroy(parts);
  return rows;
}

/* ---- The critical path ---- */

static int longest_part_first(const void *a, const void *b) {
  return COMPARE(((const path_profile *)b)->seconds, ((const path_profile *)a)->seconds);
}

static int longest_rank_first(const void *a, const void *b) {
  const path_rank *left = a, *right = b;
  return left->seconds != right->seconds ? COMPARE(right->seconds, left->seconds)
                                         : COMPARE(left->rank, right->rank);
}

static path_profile path_part(timeline *line, const activity *what, const trace_site *site) {
  region_path path = path_of(line, what->region);
  return (path_profile){
      site->function, place_of(site),  callers_of(site),   .region = innermost(path),
      path,           what->component, .mean_seconds = NAN};
}

/* `ranks` is how many traced ranks the activity's work was summed over. */
static void add_to_path(profile *model, hash_table *regions, const activity *what, int ranks,
                        bool in_mpi) {
  trace_profile *trace = &model->trace;
  double seconds = time_seconds(in_mpi ? what->path_mpi : what->path_work);
  if (seconds <= 0) return;
  path_profile *part = VECTOR_ADD(model->critical_path);
  *part = path_part(trace->timeline, what, what->site ? what->site : &no_site);
  part->in_mpi = in_mpi;
  part->seconds = seconds;
  if (!in_mpi) part->mean_seconds = 1e-9 * what->work / ranks;
  trace->path_seconds += seconds;

  uint32_t key[] = {what->component, what->region};
  uint32_t number = table_intern(regions, key, sizeof key);
  if (number == trace->path_regions.count)
    *VECTOR_ADD(trace->path_regions) = path_part(trace->timeline, what, &no_site);
  trace->path_regions.items[number].seconds += seconds;
}

static void fill_path(profile *model, const replay_result *sums) {
  trace_profile *trace = &model->trace;
  hash_table *regions = table_create(0);
  hash_table *traced = table_create(sizeof(int)); /* ranks, by component */
  VECTOR_EACH (process, trace->timeline->processes) {
    uint32_t component = component_of(model, process);
    ++*(int *)table_at(traced, &component, sizeof component);
  }
  VECTOR_EACH (what, sums->activities) {
    int ranks = *(int *)table_at(traced, &(*what)->component, sizeof(uint32_t));
    add_to_path(model, regions, *what, ranks, false);
    add_to_path(model, regions, *what, ranks, true);
  }
  table_destroy(traced);
  table_destroy(regions);
  VECTOR_EACH (process, trace->timeline->processes) {
    trace_time time = sums->ranks[process->id].on_path;
    if (time > 0)
      *VECTOR_ADD(trace->path_ranks) = (path_rank){process->rank, .seconds = time_seconds(time)};
  }
  VECTOR_SORT(model->critical_path, longest_part_first);
  VECTOR_SORT(trace->path_regions, longest_part_first);
  VECTOR_SORT(trace->path_ranks, longest_rank_first);
}

/* ---- Shares ---- */

static void find_path_shares(profile *model) {
  trace_profile *trace = &model->trace;
  VECTOR_EACH (part, model->critical_path) {
    part->share = part->seconds / trace->path_seconds;
    if (part->in_mpi) trace->path_mpi_share += part->share;
  }
  VECTOR_EACH (part, trace->path_regions) part->share = part->seconds / trace->path_seconds;
  VECTOR_EACH (part, trace->path_ranks) part->share = ratio(part->seconds, trace->path_seconds);
}

static void find_wait_shares(const trace_profile *trace, wait_list *waits) {
  VECTOR_EACH (wait, *waits) {
    wait->share = ratio(wait->seconds, trace->path_seconds * trace->ranks);
    wait->cause_share = wait->cause_seconds / wait->seconds;
  }
}

/* ---- Ranks ---- */

/* Whether the trace has all that the profile has, and nearly all of it is matched. */
static bool trace_is_whole(const profile *model, const replay_result *sums) {
  const match_counts *counts = &sums->matching;
  uint64_t unmatched =
      counts->unmatched_sends + counts->unmatched_receives + counts->unmatched_collective_calls;
  VECTOR_EACH (process, model->trace.timeline->processes) {
    if (process->view->record.trace_stopped_at || process->kept_from ||
        !process_traces_setup(process))
      return false;
  }
  return model->run.complete && !sums->cut_short && model->trace.ranks == model->run.ranks &&
         unmatched <= (2 * counts->messages + counts->collective_calls) / 100;
}

static void measure_waiting(profile *model, const replay_result *sums) {
  model->trace.waiting_is_measured = true;
  VECTOR_EACH (process, model->trace.timeline->processes) {
    rank_profile *rank = profile_rank(model, process->rank);
    if (!rank) continue;
    rank->waiting_seconds = fmin(1e-9 * sums->ranks[process->id].waiting, rank->mpi_seconds);
    rank->transfer_seconds = rank->mpi_seconds - rank->waiting_seconds;
  }
  hash_table *waits = table_create(sizeof(double));
  VECTOR_EACH (tally, sums->waits) {
    const rank_in_component *late =
        component_map_find(model->component_map, (*tally)->culprit->rank);
    if (late)
      charge_component(waits, (*tally)->where->component, late->component, 1e-9 * (*tally)->time);
  }
  list_component_waits(waits, model, true);
}

/* As in the other efficiencies, servers are left out, and so are ranks that were not selected. */
static void find_ideal_time(profile *model, const replay_result *sums) {
  double ideal = 0;
  VECTOR_EACH (process, model->trace.timeline->processes) {
    const rank_profile *rank = profile_rank(model, process->rank);
    if (rank && !model->components.items[rank->component].server)
      ideal = fmax(ideal, time_seconds(sums->ranks[process->id].ideal));
  }
  const load_profile *load = &model->load;
  if (sums->has_ideal)
    model->trace.ideal_seconds =
        fmin(load->longest_seconds, fmax(ideal, load->communication * load->longest_seconds));
}

/* ---- The whole ---- */

static void fill_model(profile *model, const replay_result *sums) {
  trace_profile *trace = &model->trace;
  timeline *line = trace->timeline;
  trace->ranks = (int)line->processes.count;
  trace->calls = sums->calls;
  trace->matching = sums->matching;
  trace->clocks = (int)line->clocks.count;
  trace->clock_uncertainty = line->clock_quality.uncertainty;
  trace->clock_correction = line->clock_quality.correction;
  trace->clock_violation = line->clock_quality.violation;
  model->waits = group_waits(line, sums, BY_SITE);
  trace->region_waits = group_waits(line, sums, BY_REGION);
  trace->component_waits = group_waits(line, sums, BY_COMPONENT);
  fill_path(model, sums);
  find_path_shares(model);
  find_wait_shares(trace, &model->waits);
  find_wait_shares(trace, &trace->region_waits);
  find_wait_shares(trace, &trace->component_waits);
  trace->kept_from = time_seconds(line->processes.items[0].all_kept_from);
  if (!trace_is_whole(model, sums)) return;
  measure_waiting(model, sums);
  find_ideal_time(model, sums);
}

static kept_calls keep_calls(const profile *model, const uint32_t *components,
                             call_keeper *keeper) {
  moment_list moments = worst_moments(model);
  VECTOR_EACH (when, moments) keeper_add_moment(keeper, *when);
  free(moments.items);
  if (keeper_aim(keeper)) {
    replay_result again = replay_trace(model->trace.timeline, components, NULL, keeper);
    replay_result_free(&again);
  }
  return keeper_end(keeper);
}

void analyse_trace(profile *model, const profile_options *options) {
  timeline *line = model->trace.timeline = timeline_open(model->source);
  if (line->processes.count == 0) return;
  uint32_t *components = allocate(line->processes.count, sizeof *components);
  VECTOR_EACH (process, line->processes) components[process->id] = component_of(model, process);
  overview *bins = NULL;
  if (options && options->overview_rows && options->overview_columns)
    bins = overview_start(line, components, options->overview_rows, options->overview_columns,
                          options->overview_cells);
  call_keeper *keeper = NULL;
  if (bins && options->kept_calls)
    keeper = keeper_start(line, components, options->kept_calls, options->overview_rows);

  replay_result sums = replay_trace(line, components, bins, keeper);
  if (bins) model->trace.overview = overview_end(bins);
  fill_model(model, &sums);
  replay_result_free(&sums);
  if (keeper) model->trace.kept = keep_calls(model, components, keeper);
  free(components);
  warn_of_trace_gaps(model);
}
