/* Efficiency, the two phases, and model throughput. */
#include "cli/analyse/steps.h"

/* A load_profile in the making. */
typedef struct load_sum {
  load_profile load;
  double most_outside, least_outside, thread_mpi_seconds;
} load_sum;

static void add_rank(load_sum *sum, uint32_t index, double seconds, double mpi_seconds) {
  load_profile *load = &sum->load;
  double outside = seconds - mpi_seconds;
  if (!load->ranks || outside > sum->most_outside) {
    sum->most_outside = outside;
    load->most_loaded = index;
  }
  if (!load->ranks || outside < sum->least_outside) {
    sum->least_outside = outside;
    load->least_loaded = index;
  }
  load->ranks++;
  load->seconds += seconds;
  load->mpi_seconds += mpi_seconds;
  load->longest_seconds = fmax(load->longest_seconds, seconds);
}

static load_profile load_of(const load_sum *sum) {
  load_profile load = sum->load;
  load.mpi_share = ratio(load.mpi_seconds, load.seconds);
  load.mean_seconds = ratio(load.seconds, load.ranks);
  load.mean_outside_seconds = ratio(load.seconds - load.mpi_seconds, load.ranks);
  load.mean_thread_mpi_seconds = ratio(sum->thread_mpi_seconds, load.ranks);
  load.load_balance = ratio(load.mean_outside_seconds, sum->most_outside);
  load.communication = ratio(sum->most_outside, load.longest_seconds);
  load.parallel = ratio(load.mean_outside_seconds, load.longest_seconds);
  return load;
}

static void add_phases(load_sum *setup, load_sum *rest, uint32_t index, const rank_facts *rank) {
  if (isnan(rank->setup_seconds)) return;
  double seconds = rank->row.seconds - rank->setup_seconds;
  add_rank(setup, index, rank->setup_seconds, rank->setup_mpi_seconds);
  add_rank(rest, index, seconds,
           fmin(seconds, fmax(0, rank->row.mpi_seconds - rank->setup_mpi_seconds)));
}

/* A component has come as far as its furthest rank, in the time of the slowest that is there. */
static void add_progress(throughput *sum, const rank_facts *rank) {
  sum->cores += rank->cores;
  if (!isfinite(rank->simulated_seconds) || rank->simulated_seconds <= 0 ||
      rank->simulating_seconds <= 0)
    return;
  if (rank->simulated_seconds > sum->simulated_seconds ||
      (rank->simulated_seconds == sum->simulated_seconds &&
       rank->simulating_seconds > sum->wall_seconds)) {
    sum->simulated_seconds = rank->simulated_seconds;
    sum->wall_seconds = rank->simulating_seconds;
  }
}

static void find_rates(throughput *rates) {
  rates->years_per_day = ratio(rates->simulated_seconds, 365 * rates->wall_seconds);
  rates->core_hours_per_year = ratio(24 * rates->cores, rates->years_per_day);
}

/* The job goes at the pace of its slowest component, and pays for the cores of all. */
static void find_job_throughput(profile *model, int given_cores) {
  double cores = (double)rank_list_size(&model->run.missing_ranks);
  model->throughput.years_per_day = NAN;
  VECTOR_EACH (component, model->components) {
    cores += component->throughput.cores;
    double pace = component->throughput.years_per_day;
    if (!isnan(pace) && !(pace >= model->throughput.years_per_day))
      model->throughput = component->throughput;
  }
  model->throughput.cores = given_cores ? given_cores : cores;
  find_rates(&model->throughput);
  VECTOR_EACH (component, model->components) {
    component->throughput.cores *= model->throughput.cores / cores;
    find_rates(&component->throughput);
  }
}

void load_analyse(const census *everyone, int cores, profile *model) {
  load_sum job = {0}, setup = {0}, rest = {0};
  struct {
    load_sum whole, setup, rest;
  } *components = allocate(model->components.count, sizeof *components);
  for (uint32_t i = 0; i < model->ranks.count; i++) {
    const rank_profile *row = &model->ranks.items[i];
    const rank_facts *rank = census_find(everyone, row->rank);
    add_rank(&components[row->component].whole, i, row->seconds, row->mpi_seconds);
    add_phases(&components[row->component].setup, &components[row->component].rest, i, rank);
    add_progress(&model->components.items[row->component].throughput, rank);
    if (rank->server) continue;
    add_rank(&job, i, row->seconds, row->mpi_seconds);
    job.thread_mpi_seconds += row->thread_mpi_seconds;
    add_phases(&setup, &rest, i, rank);
  }
  model->load = load_of(&job);
  model->phases = (phase_profile){load_of(&setup), load_of(&rest)};
  for (size_t i = 0; i < model->components.count; i++) {
    model->components.items[i].load = load_of(&components[i].whole);
    model->components.items[i].phases =
        (phase_profile){load_of(&components[i].setup), load_of(&components[i].rest)};
    find_rates(&model->components.items[i].throughput);
  }
  find_job_throughput(model, cores);
  free(components);
}
