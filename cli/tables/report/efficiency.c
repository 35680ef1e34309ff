/* The figures of the whole job, which leave out the servers. */
#include "cli/tables/report/tables.h"

static int rank_at(const profile *model, const load_profile *load, uint32_t index) {
  return load->ranks ? model->ranks.items[index].rank : RANK_NONE;
}

static void fill_efficiency(cell *row, const void *item) {
  const load_profile *load = item;
  unsigned shown = shown_if(!((const profile *)row->model)->run.hung);
  PUT_SHARE(row, "parallel", load->parallel, "the mean time outside MPI, over the run's",
            "parallel efficiency", IN_SUMMARY | shown);
  PUT_SHARE(row, "load_balance", load->load_balance, "the mean time outside MPI, over the longest",
            "load balance", IN_SUMMARY | shown);
  PUT_SHARE(row, "communication", load->communication,
            "the longest time outside MPI, over the run's", "communication efficiency", shown);
  PUT_RANK(row, "most_loaded_rank", rank_at(row->model, load, load->most_loaded),
           "the rank with the most time outside MPI");
  PUT_RANK(row, "least_loaded_rank", rank_at(row->model, load, load->least_loaded),
           "the rank with the least");
  const communication_factors *ideal = &((const profile *)row->model)->ideal;
  PUT_SHARE(row, "serialisation", ideal->serialisation,
            "the longest time outside MPI, over the run's on a network that takes no time",
            ideal->is_bound ? "serialisation, at most" : "serialisation");
  PUT_SHARE(row, "transfer", ideal->transfer,
            "the run's time on such a network, over its real time",
            ideal->is_bound ? "transfer, at least" : "transfer");
  PUT_FLAG(
      row, "transfer_is_bound", ideal->is_bound,
      "those two come from a profile: `transfer` is a lower bound, `serialisation` an upper one");
}

DEFINE_TABLE(efficiency, NULL, "How well the job uses its ranks.", SINGLE_OF(profile, load),
             fill_efficiency);

static void fill_coupling(cell *row, const void *item) {
  const coupling_profile *coupling = item;
  PUT_SHARE(row, "cost", coupling->cost, "of the ranks' time, lost waiting for other components",
            "coupling cost", IN_SUMMARY);
  PUT_TEXT(row, "bottleneck", component_name(row->model, coupling->bottleneck),
           "the component that is busy the longest");
  PUT_SECONDS(row, "suggested_seconds", coupling->suggested_seconds, PLAIN,
              "an estimate of the run's time with the suggested ranks");
  PUT_FLAG(row, "in_turn", coupling->in_turn, "the components mostly run one after another");
  PUT_SHARE(row, "turn_share", coupling->turn_share,
            "of the other components' time, in which the bottleneck does not work");
  PUT_SECONDS(row, "overlapped_seconds", coupling->overlapped_seconds, PLAIN,
              "an estimate of the run's time if the components ran side by side");
  PUT_SECONDS(row, "shared_seconds", coupling->shared_seconds, PLAIN,
              "an estimate of it if they ran one after another, each on all the ranks");
}

DEFINE_TABLE(coupling, NULL, "How well the components fit each other.",
             SINGLE_OF(profile, coupling), fill_coupling);

static double length_of(const load_profile *phase) {
  return phase->ranks ? phase->longest_seconds : NAN;
}

static void put_phase(cell *row, const load_profile *load) {
  PUT_SECONDS(row, "seconds", length_of(load), ONE_RANK, "its longest time");
  PUT_SHARE(row, "mpi_share", load->mpi_share, "of all ranks' time in it");
  PUT_SHARE(row, "efficiency", load->parallel, "its parallel efficiency");
  PUT_SHARE(row, "load_balance", load->load_balance, "its load balance");
}

static void fill_phases(cell *row, const void *item) {
  const phase_profile *phases = item;
  PUT_COUNT(row, "ranks", phases->run.ranks, PLAIN, "the ranks that ended their set-up");
  put_phase(PUT_GROUP(row, "setup", "the phase before that"), &phases->setup);
  put_phase(PUT_GROUP(row, "run", "the phase after it"), &phases->run);
  PUT_SECONDS(row, NULL, length_of(&phases->setup), ONE_RANK,
              "the longest time up to `mpitap_setup_done`", "set-up", IN_SUMMARY);
}

DEFINE_TABLE(phases, NULL, "The run, as `mpitap_setup_done` divides it.",
             SINGLE_OF(profile, phases), fill_phases);

static void fill_throughput(cell *row, const void *item) {
  const throughput *rates = item;
  bool known = !isnan(rates->years_per_day);
  PUT_SECONDS(row, "simulated_seconds", known ? rates->simulated_seconds : NAN, PLAIN,
              "from the first model time to the last");
  PUT_SECONDS(row, "seconds", known ? rates->wall_seconds : NAN, ONE_RANK,
              "the wall time between those two");
  PUT_NUMBER(row, "simulated_years_per_day", rates->years_per_day, PLAIN,
             "the pace of the slowest component", "simulated years a day", IN_SUMMARY);
  PUT_NUMBER(row, "core_hours_per_simulated_year", rates->core_hours_per_year, SUM,
             "the price of that pace", "core hours a simulated year", IN_SUMMARY);
  PUT_COUNT(row, "cores", (uint64_t)rates->cores, SUM, "the cores that the price is for");
}

DEFINE_TABLE(throughput, NULL, "The model's pace, from `mpitap_model_time`.",
             SINGLE_OF(profile, throughput), fill_throughput);
