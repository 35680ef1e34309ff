#include "cli/tables/sections.h"

#include <stddef.h>
#include <string.h>

#include "cli/support/units.h"
#include "cli/tables/trace_sections.h"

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
  put_callers(row, site->callers);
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

static void fill_region(cell *row, const profile *model, const void *item) {
  const region_profile *region = item;
  put_path(row, region->path);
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
  put_count(row, "ranks", (uint64_t)load->ranks);
  put_own_text(row, "world_ranks", rank_list_text(component->members, 0));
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

void section_row(const section *part, const profile *model, size_t index, cell *row) {
  any_vector vector = vector_of(part, model);
  void *blank = index < vector.count ? NULL : allocate(1, part->item_size);
  cell_empty(row);
  row->type = CELL_GROUP;
  part->fill(row, model, blank ? blank : vector.items + index * part->item_size);
  free(blank);
}
