#include "cli/print/sections.h"

#include <stddef.h>
#include <string.h>

#include "cli/support/units.h"

static cell *put(cell *row, const char *name, cell_type type) {
  cell *part = VECTOR_ADD(row->parts);
  *part = (cell){.name = name, .type = type};
  return part;
}

static void put_text(cell *row, const char *name, const char *text) {
  put(row, name, CELL_TEXT)->text = text;
}

static void put_own_text(cell *row, const char *name, char *text) {
  cell *part = put(row, name, CELL_TEXT);
  part->text = part->owned = text;
}

static void put_count(cell *row, const char *name, uint64_t count) {
  put(row, name, CELL_COUNT)->count = count;
}

/* Null if it is negative. */
static void put_number(cell *row, const char *name, int number) {
  if (number < 0)
    put_text(row, name, NULL);
  else
    put_count(row, name, (uint64_t)number);
}

static void put_figure(cell *row, const char *name, double figure) {
  put(row, name, CELL_FIGURE)->figure = figure;
}

static void put_flag(cell *row, const char *name, bool flag) {
  put(row, name, CELL_FLAG)->count = flag;
}

static cell *put_parts(cell *row, const char *name, cell_type type, const char *separator) {
  cell *part = put(row, name, type);
  part->text = separator;
  return part;
}

static void put_place(cell *row, const code_place *place) {
  put_text(row, "file", place ? place->file : NULL);
  put_number(row, "line", place && place->file ? place->line : -1);
  put_text(row, "caller",
           !place                          ? NULL
           : place->routine && place->file ? place->routine
                                           : place->position);
  put_text(row, "location", place ? place->label : NULL);
}

static const char *component_name(const profile *model, uint32_t index) {
  return index < model->components.count ? model->components.items[index].name : NULL;
}

static int rank_at(const profile *model, const load_profile *load, uint32_t index) {
  return load->ranks ? model->ranks.items[index].rank : -1;
}

static void fill_run(cell *row, const profile *model, const void *item) {
  const run_facts *facts = item;
  put_text(row, "id", facts->id);
  put_text(row, "directory", facts->path);
  put_text(row, "command", facts->command);
  put_text(row, "mpi", facts->mpi);
  put_text(row, "version", facts->version);
  put_own_text(row, "started", copy_text(iso_date(facts->started_ns).text));
  put_figure(row, "seconds", facts->seconds);
  put_figure(row, "off_seconds", facts->off_seconds);
  put_place(put(row, "off_by", CELL_GROUP), facts->off_by);
  put_number(row, "ranks", facts->ranks);
  put_number(row, "recorded_ranks", facts->recorded_ranks);
  put_own_text(row, "missing_ranks", rank_list_text(&facts->missing_ranks, 0));
  put_number(row, "nodes", facts->nodes);
  put_flag(row, "complete", facts->complete);
  put_figure(row, "mpi_share", model->load.mpi_share);
  put_figure(row, "cost_share", facts->cost_share);
  cell *settings = put_parts(row, "settings", CELL_MAP, "; ");
  VECTOR_EACH (setting, facts->settings) {
    int length = (int)strcspn(*setting, "=");
    cell *entry = put(settings, NULL, CELL_TEXT);
    entry->name = entry->owned = format_text("%.*s", length, *setting);
    entry->text = *setting + length + 1;
  }
}

static void fill_finding(cell *row, const profile *model, const void *item) {
  const finding *found = item;
  (void)model;
  put_text(row, "kind", found->kind);
  put_figure(row, "seconds", found->seconds);
  put_text(row, "text", found->text);
  put_text(row, "evidence", found->evidence);
  put_number(row, "row", found->row == NO_ID ? -1 : (int)found->row);
}

static void put_totals(cell *row, const call_totals *total) {
  put_count(row, "calls", total->calls);
  put_figure(row, "seconds", total->seconds);
  put_count(row, "bytes_sent", total->bytes_sent);
  put_count(row, "bytes_received", total->bytes_received);
  put_count(row, "failed_polls", total->failed_polls);
}

static void fill_call(cell *row, const profile *model, const void *item) {
  const function_profile *call = item;
  (void)model;
  put_text(row, "function", call->function);
  put_text(row, "binding", binding_name(call->binding));
  put_totals(row, &call->total);
}

static void fill_site(cell *row, const profile *model, const void *item) {
  const site_profile *site = item;
  (void)model;
  put_text(row, "function", site->function);
  put_place(row, site->place);
  cell *callers = put_parts(row, "callers", CELL_LIST, " < ");
  VECTOR_EACH (caller, site->callers)
    put_place(put_parts(callers, NULL, CELL_GROUP, (*caller)->label), *caller);
  put_totals(row, &site->total);
  put_number(row, "ranks", site->ranks);
  put_figure(row, "max_seconds", site->max_seconds);
  put_number(row, "max_rank", site->max_rank);
}

static void fill_size(cell *row, const profile *model, const void *item) {
  const size_profile *size = item;
  (void)model;
  put_text(row, "function", size->function);
  put_count(row, "bytes_up_to", size->bytes_up_to);
  put_count(row, "calls", size->calls);
  put_figure(row, "seconds", size->seconds);
}

static void fill_peer(cell *row, const profile *model, const void *item) {
  const peer_profile *pair = item;
  (void)model;
  put_number(row, "from", pair->from);
  put_number(row, "to", pair->to);
  put_count(row, "messages", pair->messages);
  put_count(row, "bytes", pair->bytes);
}

static void put_path(cell *path, const profile *model, const region_profile *region) {
  if (region->depth > 0) put_path(path, model, &model->regions.items[region->parent]);
  put_text(path, NULL, region->name);
}

static void fill_region(cell *row, const profile *model, const void *item) {
  const region_profile *region = item;
  put_path(put_parts(row, "path", CELL_LIST, "/"), model, region);
  put_text(row, "name", region->name);
  put_text(row, "component", component_name(model, region->component));
  put_number(row, "ranks", region->ranks);
  put_count(row, "calls", region->calls);
  put_figure(row, "seconds", region->seconds);
  put_figure(row, "self_seconds", region->self_seconds);
  put_figure(row, "mpi_seconds", region->mpi_seconds);
  put_figure(row, "mean_seconds", region->mean_seconds);
  put_figure(row, "min_seconds", region->min_seconds);
  put_number(row, "min_rank", region->min_rank);
  put_figure(row, "max_seconds", region->max_seconds);
  put_number(row, "max_rank", region->max_rank);
  put_flag(row, "throttled", region->throttled);
}

static void fill_component(cell *row, const profile *model, const void *item) {
  const component_profile *component = item;
  const load_profile *load = &component->load;
  put_text(row, "name", component->name);
  put_count(row, "ranks", rank_list_size(&component->members));
  put_own_text(row, "world_ranks", rank_list_text(&component->members, 0));
  put_flag(row, "server", component->server);
  put_figure(row, "seconds", load->seconds);
  put_figure(row, "mpi_seconds", load->mpi_seconds);
  put_figure(row, "efficiency", load->parallel);
  put_figure(row, "load_balance", load->load_balance);
  put_figure(row, "communication", load->communication);
  put_figure(row, "busy_seconds", component->busy_seconds);
  cell *waits = put_parts(row, "waits_for", CELL_MAP, "; ");
  VECTOR_EACH (wait, component->waits_for)
    put_figure(waits, component_name(model, wait->component), wait->seconds);
  put_number(row, "suggested_ranks", component->suggested_ranks ? component->suggested_ranks : -1);
  put_figure(row, "simulated_years_per_day", component->throughput.years_per_day);
}

static void fill_efficiency(cell *row, const profile *model, const void *item) {
  const load_profile *load = item;
  put_figure(row, "parallel", load->parallel);
  put_figure(row, "load_balance", load->load_balance);
  put_figure(row, "communication", load->communication);
  put_number(row, "most_loaded_rank", rank_at(model, load, load->most_loaded));
  put_number(row, "least_loaded_rank", rank_at(model, load, load->least_loaded));
}

static void fill_coupling(cell *row, const profile *model, const void *item) {
  const coupling_profile *coupling = item;
  put_figure(row, "cost", coupling->cost);
  put_text(row, "bottleneck", component_name(model, coupling->bottleneck));
  put_figure(row, "suggested_seconds", coupling->suggested_seconds);
}

static void put_phase(cell *row, const load_profile *load) {
  put_figure(row, "seconds", load->ranks ? load->longest_seconds : NAN);
  put_figure(row, "mpi_share", load->mpi_share);
  put_figure(row, "efficiency", load->parallel);
  put_figure(row, "load_balance", load->load_balance);
}

static void fill_phases(cell *row, const profile *model, const void *item) {
  const phase_profile *phases = item;
  (void)model;
  put_number(row, "ranks", phases->run.ranks);
  put_phase(put(row, "setup", CELL_GROUP), &phases->setup);
  put_phase(put(row, "run", CELL_GROUP), &phases->run);
}

static void fill_throughput(cell *row, const profile *model, const void *item) {
  const throughput *rates = item;
  bool known = !isnan(rates->years_per_day);
  (void)model;
  put_figure(row, "simulated_seconds", known ? rates->simulated_seconds : NAN);
  put_figure(row, "seconds", known ? rates->wall_seconds : NAN);
  put_figure(row, "simulated_years_per_day", rates->years_per_day);
  put_figure(row, "core_hours_per_simulated_year", rates->core_hours_per_year);
  put_count(row, "cores", (uint64_t)rates->cores);
}

static void put_callers(cell *row, caller_list frames) {
  cell *callers = put_parts(row, "callers", CELL_LIST, " < ");
  for (size_t i = 0; i < frames.count; i++)
    put_place(put_parts(callers, NULL, CELL_GROUP, frames.items[i]->label), frames.items[i]);
}

static void put_region(cell *row, const char *innermost, region_path names) {
  put_text(row, "region", innermost);
  cell *path = put_parts(row, "path", CELL_LIST, "/");
  for (size_t i = 0; i < names.count; i++) put_text(path, NULL, names.items[i]);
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

static void fill_wait(cell *row, const profile *model, const void *item) {
  const wait_profile *wait = item;
  put_text(row, "kind", wait->kind);
  put_text(row, "function", wait->function);
  put_place(row, wait->place);
  put_callers(row, wait->callers);
  put_region(row, wait->region, wait->path);
  put_number(row, "ranks", wait->ranks);
  put_waiting(row, model, wait);
}

static void fill_region_wait(cell *row, const profile *model, const void *item) {
  const wait_profile *wait = item;
  put_text(row, "kind", wait->kind);
  put_region(row, wait->region, wait->path);
  put_waiting(row, model, wait);
}

static void fill_component_wait(cell *row, const profile *model, const void *item) {
  put_text(row, "kind", ((const wait_profile *)item)->kind);
  put_waiting(row, model, item);
}

static void fill_path_region(cell *row, const profile *model, const void *item) {
  const path_profile *step = item;
  put_region(row, step->region, step->path);
  put_text(row, "component", component_name(model, step->component));
  put_figure(row, "seconds", step->seconds);
}

static void fill_path(cell *row, const profile *model, const void *item) {
  const path_profile *step = item;
  put_text(row, "function", step->function);
  put_place(row, step->place);
  put_callers(row, step->callers);
  put_flag(row, "in_mpi", step->in_mpi);
  fill_path_region(row, model, item);
  put_figure(row, "mean_seconds", step->mean_seconds);
}

static void fill_path_rank(cell *row, const profile *model, const void *item) {
  const path_rank *part = item;
  (void)model;
  put_number(row, "rank", part->rank);
  put_figure(row, "seconds", part->seconds);
}

static void fill_trace(cell *row, const profile *model, const void *item) {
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

static void fill_rank(cell *row, const profile *model, const void *item) {
  const rank_profile *rank = item;
  put_number(row, "rank", rank->rank);
  put_text(row, "host", rank->host);
  put_text(row, "component", component_name(model, rank->component));
  put_number(row, "component_rank", rank->component_rank);
  put_text(row, "state", rank_state_name(rank->state));
  put_figure(row, "seconds", rank->seconds);
  put_figure(row, "mpi_seconds", rank->mpi_seconds);
  put_figure(row, "waiting_seconds", rank->waiting_seconds);
  put_number(row, "threads", rank->threads);
  put_figure(row, "thread_mpi_seconds", rank->thread_mpi_seconds);
}

static void fill_warning(cell *row, const profile *model, const void *item) {
  (void)model;
  put_text(row, "text", *(const char *const *)item);
}

#define ONE(member) SECTION_SINGLE, offsetof(profile, member), 0
#define MANY(member) offsetof(profile, member), sizeof *((profile *)0)->member.items

const section sections[] = {
    {"run", ONE(run), fill_run},
    {"findings", SECTION_ROWS, MANY(findings), fill_finding},
    {"efficiency", ONE(load), fill_efficiency},
    {"coupling", ONE(coupling), fill_coupling},
    {"phases", ONE(phases), fill_phases},
    {"throughput", ONE(throughput), fill_throughput},
    {"components", SECTION_ROWS, MANY(components), fill_component},
    {"regions", SECTION_ROWS, MANY(regions), fill_region},
    {"calls", SECTION_ROWS, MANY(calls), fill_call},
    {"sites", SECTION_ROWS, MANY(sites), fill_site},
    {"sizes", SECTION_ROWS, MANY(sizes), fill_size},
    {"trace", ONE(trace), fill_trace},
    {"waits", SECTION_ROWS, MANY(waits), fill_wait},
    {"region_waits", SECTION_ROWS, MANY(trace.region_waits), fill_region_wait},
    {"component_waits", SECTION_ROWS, MANY(trace.component_waits), fill_component_wait},
    {"critical_path", SECTION_ROWS, MANY(critical_path), fill_path},
    {"critical_path_regions", SECTION_ROWS, MANY(trace.path_regions), fill_path_region},
    {"critical_path_ranks", SECTION_ROWS, MANY(trace.path_ranks), fill_path_rank},
    {"ranks", SECTION_ROWS, MANY(ranks), fill_rank},
    {"peers", SECTION_ROWS, MANY(peers), fill_peer},
    {"warnings", SECTION_VALUES, MANY(warnings), fill_warning},
    {0},
};

const section *section_find(const char *name) {
  for (const section *part = sections; part->name; part++) {
    if (!strcmp(part->name, name)) return part;
  }
  return NULL;
}

typedef VECTOR(const char) any_vector;

static any_vector vector_of(const section *part, const profile *model) {
  const char *member = (const char *)model + part->offset;
  any_vector vector = {member, 1, 1};
  if (part->shape != SECTION_SINGLE) memcpy(&vector, member, sizeof vector);
  return vector;
}

size_t section_size(const section *part, const profile *model) {
  return vector_of(part, model).count;
}

static void empty(cell *whole) {
  VECTOR_EACH (part, whole->parts) {
    if (part->parts.items || part->owned) cell_free(part);
  }
  whole->parts.count = 0;
}

void section_row(const section *part, const profile *model, size_t index, cell *row) {
  any_vector vector = vector_of(part, model);
  void *blank = index < vector.count ? NULL : allocate(1, part->item_size);
  empty(row);
  row->type = CELL_GROUP;
  part->fill(row, model, blank ? blank : vector.items + index * part->item_size);
  free(blank);
}

void cell_free(cell *whole) {
  empty(whole);
  free(whole->parts.items);
  free(whole->owned);
}
