#include "tests/benchmark/simulator/course.h"

#include <alloca.h>
#include <math.h>

#include "core/base/course_format.h"
#include "core/sample/sample_table.h"
#include "core/store/process.h"

enum { ADDRESSES = 400, SAMPLES_AN_ADDRESS = 3, BYTES_APART = 50 };
static const double gib = 1 << 30;

static void *add_record(record_type type, size_t size) {
  void *record = store_record(&process_arena, type, size);
  store_publish(&process_arena);
  return record;
}

/* The addresses are in this program's own code, so that the reader finds routines and lines. */
static void add_samples(const steady_rank *rank) {
  sampler_record *totals = add_record(RECORD_SAMPLER, sizeof *totals);
  totals->most_frames = 1;
  totals->main_mpi_ns = totals->sampled_ns = (uint64_t)(rank->mpi_seconds * 1e9);
  double each_ns = (rank->seconds - rank->mpi_seconds) * 1e9 / ADDRESSES / SAMPLES_AN_ADDRESS;
  raw_sample *sample = alloca(raw_sample_size(1));
  for (uint32_t number = 0; number < ADDRESSES * SAMPLES_AN_ADDRESS; number++) {
    uint32_t place = number % ADDRESSES;
    *sample = (raw_sample){.cpu_ns = (uint64_t)each_ns,
                           .region = 1 + place * rank->regions / ADDRESSES,
                           .recording = true,
                           .depth = 1};
    sample->addresses[0] = (uintptr_t)simulate_course + (uintptr_t)place * BYTES_APART;
    sample_table_add(totals, sample, ROLE_MAIN);
  }
}

static void add_usage(const steady_rank *rank) {
  usage_record *usage = add_record(RECORD_USAGE, sizeof *usage);
  *usage = (usage_record){.header = usage->header,
                          .counts = {.cpu_seconds = rank->seconds},
                          .seconds = rank->seconds,
                          .peak_memory = gib,
                          .memory_free = 2 * gib * rank->local_ranks,
                          .memory_limit = NAN,
                          .node_cpus = (uint32_t)rank->local_ranks,
                          .cpus_a_core = 1};
  usage->cpus.words[rank->local_rank / 64] = UINT64_C(1) << rank->local_rank % 64;
}

static interval_mark interval_at(const steady_rank *rank, uint32_t number, double share) {
  float ticks = (float)(share * rank->seconds * rank->ticks_a_second);
  return (interval_mark){.number = number,
                         .at = ticks,
                         .ticks = ticks,
                         .mpi_ticks = (float)(share * rank->mpi_seconds * rank->ticks_a_second),
                         .memory = (float)gib};
}

static void add_intervals(const steady_rank *rank) {
  intervals_record *intervals = add_record(RECORD_INTERVALS, sizeof *intervals);
  uint32_t last = (uint32_t)(rank->seconds * 1e9 / INTERVAL_NS), stride = 1;
  while (last / stride > INTERVAL_MARKS) stride *= 2;
  intervals->stride = stride;
  intervals->first = interval_at(rank, 1, 0);
  intervals->latest[0] = interval_at(rank, 1, 1);
  for (uint32_t number = stride; number <= last; number += stride)
    intervals->marks[number / stride - 1] = interval_at(rank, number, (double)number / last);
}

static step_mark step_at(const steady_rank *rank, uint64_t number, uint64_t first) {
  double step = rank->ticks_a_second / rank->steps;
  return (step_mark){.number = number,
                     .ticks = (float)((double)number * step * rank->seconds),
                     .mpi_ticks = (float)((double)number * step * rank->mpi_seconds),
                     .longest_step = first,
                     .longest_ticks = (float)(step * rank->seconds),
                     .began = (float)((double)(first - 1) * step * rank->seconds)};
}

static void add_steps(const steady_rank *rank) {
  steps_record *steps = add_record(RECORD_STEPS, sizeof *steps);
  uint64_t stride = 1;
  while (rank->steps / stride > STEP_MARKS) stride *= 2;
  steps->stride = stride;
  steps->source = STEPS_BY_CALL;
  steps->latest[0] = step_at(rank, rank->steps, (rank->steps - 1) / stride * stride + 1);
  for (uint64_t number = stride; number <= rank->steps; number += stride)
    steps->marks[number / stride - 1] = step_at(rank, number, number - stride + 1);
}

void simulate_course(const steady_rank *rank) {
  STORE_LOCKED;
  add_usage(rank);
  add_intervals(rank);
  add_steps(rank);
  add_samples(rank);
}
