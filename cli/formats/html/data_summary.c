#if HAVE_JANSSON

#include "cli/formats/html/data.h"
#include "cli/support/units.h"

static json_t *load_of(const load_profile *load) {
  return json_pack("{si so so so so so so so}", "ranks", load->ranks, "seconds",
                   json_figure(load->longest_seconds), "rank_seconds", json_figure(load->seconds),
                   "mpi_seconds", json_figure(load->mpi_seconds), "mpi_share",
                   json_figure(load->mpi_share), "parallel", json_figure(load->parallel),
                   "load_balance", json_figure(load->load_balance), "communication",
                   json_figure(load->communication));
}

static json_t *list_of(const char *const *texts, size_t count) {
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++) json_array_append_new(list, json_text(texts[i]));
  return list;
}

json_t *page_run(const profile *model) {
  const run_facts *facts = &model->run;
  json_t *states = json_object();
  for (rank_state state = RANK_RUNNING; state <= RANK_DIED; state++)
    json_object_set_new(states, rank_state_name(state), json_integer(facts->ranks_in_state[state]));

  json_t *run =
      json_pack("{si si si si si sb}", "ranks", facts->ranks, "recorded_ranks",
                facts->recorded_ranks, "shown_ranks", (int)model->ranks.count, "traced_ranks",
                facts->traced_ranks, "nodes", facts->nodes, "complete", facts->complete);
  json_object_set_new(run, "id", json_text(facts->id));
  json_object_set_new(run, "command", json_text(facts->command));
  json_object_set_new(run, "mpi", json_text(facts->mpi));
  json_object_set_new(run, "recorded_by", json_text(facts->version));
  json_object_set_new(run, "reported_by", json_text(MPITAP_VERSION));
  json_object_set_new(run, "started", json_text(iso_date(facts->started_ns).text));
  json_object_set_new(run, "seconds", json_figure(facts->seconds));
  json_object_set_new(run, "off_seconds", json_figure(facts->off_seconds));
  json_object_set_new(run, "cost_share", json_figure(facts->cost_share));
  json_object_set_new(run, "states", states);
  json_object_set_new(run, "settings", list_of(facts->settings.items, facts->settings.count));
  json_object_set_new(run, "load", load_of(&model->load));
  json_object_set_new(run, "setup",
                      model->phases.setup.ranks ? load_of(&model->phases.setup) : json_null());
  json_object_set_new(run, "coupling_cost", json_figure(model->coupling.cost));
  json_object_set_new(run, "years_per_day", json_figure(model->throughput.years_per_day));
  json_object_set_new(run, "core_hours_per_year",
                      json_figure(model->throughput.core_hours_per_year));
  json_object_set_new(run, "waiting_is_measured", json_boolean(model->trace.waiting_is_measured));
  return run;
}

json_t *page_findings(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->findings) {
    json_array_append_new(rows,
                          json_pack("{so so ss so}", "text", json_text(each->text), "seconds",
                                    json_figure(each->seconds), "evidence", each->evidence, "row",
                                    each->row == NO_ID ? json_null() : json_integer(each->row)));
  }
  return rows;
}

json_t *page_components(const profile *model) {
  json_t *rows = json_array();
  VECTOR_EACH (each, model->components) {
    json_t *waits = json_array();
    VECTOR_EACH (wait, each->waits_for) {
      json_array_append_new(
          waits, json_pack("{so so}", "name", page_component_name(model, wait->component),
                           "seconds", json_figure(wait->seconds)));
    }
    char *members = rank_list_text(each->members, 4);
    json_t *row = load_of(&each->load);
    json_object_set_new(row, "name", json_text(each->name));
    json_object_set_new(row, "members", json_text(members));
    json_object_set_new(row, "server", json_boolean(each->server));
    json_object_set_new(row, "busy_seconds", json_figure(each->busy_seconds));
    json_object_set_new(row, "waits_for", waits);
    json_array_append_new(rows, row);
    free(members);
  }
  return rows;
}

static bool comes_next(const roster_place *place) {
  return place[1].component == place->component && place[1].rank == place->rank + 1 &&
         place[1].component_rank == place->component_rank + 1;
}

json_t *page_stretches(const profile *model) {
  json_t *rows = json_array();
  if (model->components.count < 2) return rows;
  const roster_place *first = model->roster->places.items,
                     *final = first + model->roster->places.count - 1;
  VECTOR_EACH (last, model->roster->places) {
    if (last < final && comes_next(last)) continue;
    json_array_append_new(rows, json_pack("[iiii]", first->rank, last->rank, (int)first->component,
                                          first->component_rank));
    first = last + 1;
  }
  return rows;
}

json_t *page_warnings(const profile *model) {
  return list_of(model->warnings.items, model->warnings.count);
}

#endif
