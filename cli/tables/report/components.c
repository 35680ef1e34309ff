/* The components of a coupled job. */
#include "cli/tables/report/tables.h"

static void put_waits(cell *map, const component_waits *waits) {
  VECTOR_EACH (wait, *waits)
    PUT_SECONDS(map, component_name(map->model, wait->component), wait->seconds, MEAN, NULL);
}

static void fill_component(cell *row, const void *item) {
  const profile *model = row->model;
  const component_profile *component = item;
  const load_profile *load = &component->load;
  const rank_list *members = or_blank(component->members);
  bool measured = model->trace.waiting_is_measured;
  cell *name =
      PUT_TEXT(row, "name", component->name, "its name", "Component", IN_SUMMARY | NAMES_ROW);
  if (component->server) spell_as(name, format_text("%s (server)", component->name));
  PUT_COUNT(row, "ranks", load->ranks, PLAIN, "its ranks, of those that `--ranks` selects", "Ranks",
            IN_SUMMARY);
  PUT_OWN_TEXT(row, "world_ranks", rank_list_text(members, 0), "the list of all its ranks");
  PUT_OWN_TEXT(row, NULL, rank_list_text(members, 4), "the start of that list", "World ranks",
               TO_RIGHT);
  PUT_FLAG(row, "server", component->server, "`--servers` names it");
  PUT_SECONDS(row, "seconds", load->seconds, SUM, "its time");
  PUT_SECONDS(row, "mpi_seconds", load->mpi_seconds, SUM, "its time in MPI");
  PUT_SECONDS(row, NULL, load->longest_seconds, ONE_RANK, "its longest time", "Time", IN_SUMMARY);
  PUT_SHARE(row, NULL, load->mpi_share, "of its time", "In MPI", IN_SUMMARY);
  PUT_SHARE(row, "efficiency", load->parallel, "its parallel efficiency", "Efficiency",
            IN_SUMMARY | shown_if(!((const profile *)row->model)->run.hung));
  PUT_SHARE(row, "load_balance", load->load_balance, "its load balance", "Balance");
  PUT_SHARE(row, "communication", load->communication, "its communication efficiency");
  PUT_SECONDS(row, "busy_seconds", component->busy_seconds, MEAN,
              "its time, less its waits for other components", "Busy");
  put_waits(PUT_MAP(row, "waits_for",
                    "from each other component to the seconds blocked on it, as a mean over ranks",
                    "Waits for (at most)", IN_SUMMARY | TO_RIGHT | shown_if(!measured)),
            &component->waits_for);
  put_waits(
      PUT_MAP(row, NULL, "the wait states that each other component caused, as a mean over ranks",
              "Waits for (traced)", IN_SUMMARY | TO_RIGHT | shown_if(measured)),
      &component->traced_waits);
  PUT_COUNT(row, "suggested_ranks",
            component->suggested_ranks ? (uint64_t)component->suggested_ranks : NO_COUNT, PLAIN,
            "its ranks in a better split");
  PUT_NUMBER(row, "simulated_years_per_day", component->throughput.years_per_day, PLAIN,
             "its own pace", "Years/day");
}

static bool has_components(const void *model) { return is_coupled(model); }

static double weigh_component(const void *model, const void *item) {
  (void)model;
  return ((const component_profile *)item)->load.ranks > 0;
}

DEFINE_TABLE(components, "Components", "A row for each component, by lowest rank.",
             ROWS_OF(profile, components), fill_component, has_components, weigh_component,
             .needs_room = true);
