/* The time axis: intervals, steps, and the steps that stand out. */
#include "cli/tables/report/tables.h"

static void put_balance(cell *row, const stretch_load *load, double balance) {
  PUT_SHARE(row, "load_balance", balance, "the mean time outside MPI in it, over the longest",
            "Balance");
  PUT_RANK(row, "most_loaded_rank", load->most_loaded_rank,
           "the rank with the most time outside MPI in it", "Most loaded");
}

static void fill_interval(cell *row, const void *item) {
  const interval_profile *interval = item;
  PUT_SECONDS(row, "start", interval->load.start, PLAIN, "when it begins, after `MPI_Init`",
              "Interval from", NAMES_ROW);
  PUT_SECONDS(row, "seconds", interval->seconds, PLAIN, "its length");
  PUT_SHARE(row, "mpi_share", interval->mpi_share, "of all ranks' time in it", "In MPI");
  put_balance(row, &interval->load, interval->load_balance);
  PUT_BYTES(row, "memory", known_count(interval->memory), SUM,
            "the heap and stacks in use at its end", "Memory");
  PUT_BYTES(row, "bytes_read", known_count(interval->bytes_read), SUM,
            "what was read in it from files and pipes", "Read");
  PUT_BYTES(row, "bytes_written", known_count(interval->bytes_written), SUM,
            "what was written in it to them", "Written");
}

const data_table intervals_table = {
    "intervals", "Intervals", "A row for each of the equal stretches that the run is cut into.",
    ROWS_OF(profile, course.intervals), fill_interval};

static void fill_steps(cell *row, const void *item) {
  const step_profile *steps = item;
  put_component(row, steps->component);
  PUT_COUNT(row, "first", steps->load.first_step, PLAIN, "the number of its first step, from 1",
            "From step", NAMES_ROW | TO_LEFT);
  PUT_COUNT(row, "count", steps->count, PLAIN, "the steps in the row", "Steps");
  PUT_SECONDS(row, "start", steps->load.start, PLAIN,
              "when the first begins, in recorded time after `MPI_Init`", "Start");
  PUT_SECONDS(row, "seconds", steps->seconds, ONE_RANK, "their time on the slowest rank", "Time");
  PUT_SECONDS(row, "mpi_seconds", steps->mpi_seconds, ONE_RANK, "that rank's MPI time in them",
              "In MPI");
  PUT_SECONDS(row, "longest_seconds", steps->longest_seconds, ONE_RANK, "the longest of them",
              "Longest");
  PUT_COUNT(row, "longest_step", steps->longest_step, PLAIN, "its number", "is step");
  put_balance(row, &steps->load, steps->load_balance);
}

const data_table steps_table = {"steps", "Time steps",
                                "A row for each time step of a component, or for several in a row.",
                                ROWS_OF(profile, course.steps), fill_steps};

static void fill_slow_step(cell *row, const void *item) {
  const slow_step *step = item;
  put_component(row, step->component);
  PUT_COUNT(row, "step", step->step, PLAIN, "its number", "Slow step", NAMES_ROW | TO_LEFT);
  PUT_SECONDS(row, "start", step->start, PLAIN, "when it begins", "Start");
  PUT_SECONDS(row, "seconds", step->seconds, ONE_RANK, "its time on the slowest rank", "Time");
  PUT_RANK(row, "rank", step->rank,
           "the rank with the most time outside MPI in it, which the rest is about", "Most loaded");
  PUT_SECONDS(row, "outside_seconds", step->outside_seconds, ONE_RANK, "that time", "Outside MPI");
  PUT_SECONDS(row, "cpu_seconds", step->cpu_seconds, ONE_RANK, "its time on a CPU", "On a CPU");
  PUT_SECONDS(row, "queued_seconds", step->queued_seconds, ONE_RANK, "its time waiting for one",
              "Queued");
  PUT_BYTES(row, "bytes_read", known_count(step->bytes_read), ONE_RANK, "what it read", "Read");
  PUT_BYTES(row, "bytes_written", known_count(step->bytes_written), ONE_RANK, "what it wrote",
            "Written");
  PUT_TEXT(row, "region", step->region, "the region with most of its time outside MPI", "Region");
  PUT_TEXT(row, "routine", step->routine, "the routine with most of its samples", "Routine");
  PUT_OWN_TEXT(row, "call", call_phrase(step->function, step->place, (caller_list){0}),
               "the call with most of its time in MPI", "Call");
}

const data_table slow_steps_table = {
    "slow_steps", "Slow steps",
    "A row for each of the longest steps, if it takes 20 ms and three times the usual step.",
    ROWS_OF(profile, course.slow_steps), fill_slow_step};
