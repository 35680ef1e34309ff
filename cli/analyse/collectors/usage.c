/* Each rank's use of CPUs, memory and files, and its time outside MPI in three parts. */
#include "cli/analyse/collectors/collectors.h"

/* Each worker's table keeps its ranks' CPU masks, of which a job has few. */
typedef VECTOR(hash_table *) mask_tables;

static void *start_sums(size_t workers) {
  mask_tables *all = allocate(1, sizeof *all);
  while (workers-- > 0) *VECTOR_ADD(*all) = table_create(0);
  return all;
}

/* The share of the main thread's CPU time that its samples show outside MPI, or NAN. */
static double sampled_share_outside(const process_view *process) {
  const sampler_record *sampler = process->sampler;
  if (!sampler || sampler->main_samples < FEWEST_TELLING_SAMPLES) return NAN;
  double outside = (double)sampler->main_outside_ns;
  return ratio(outside, outside + (double)sampler->main_mpi_ns);
}

/* The kernel's counts take in the time in MPI, where a rank spins or yields, but seldom blocks. So
 * blocked time goes to the outside first. Samples tell how much of the CPU time was outside;
 * without enough of them, the rest is divided as the kernel's counts are.
 *
 * On a shared core, samples fall at the end of a turn, and so miss work that is done at its start.
 * But that is also where the rank loses the core, so no more than their share of the queuing lies
 * outside. */
static outside_parts divide_outside(const rank_profile *rank, double sampled_share) {
  const rank_usage *usage = &rank->usage;
  if (isnan(usage->blocked_seconds)) return (outside_parts){NAN, NAN, NAN};
  double outside = rank->outside_seconds, cpu = usage->cpu_seconds;
  double ready = fmax(0, outside - usage->blocked_seconds);
  double computing = isnan(sampled_share)
                         ? ready * ratio(cpu, cpu + usage->queued_seconds)
                         : fmax(cpu * sampled_share, ready - usage->queued_seconds * sampled_share);
  double least = fmax(ready - usage->queued_seconds, cpu - rank->mpi_seconds);
  computing = within(computing, fmax(0, least), fmin(outside, cpu));
  double blocked = fmin(usage->blocked_seconds, outside - computing);
  return (outside_parts){computing, outside - computing - blocked, blocked};
}

/* The counts of a rank that is running, or was killed, end a little before its window does. */
static void measure_times(rank_profile *rank, const usage_record *record) {
  rank_usage *usage = &rank->usage;
  double scale = record->seconds > 0 ? rank->seconds / record->seconds : 0;
  if (!(record->counts.cpu_seconds >= 0) || (scale == 0 && rank->seconds > 0)) return;
  usage->cpu_seconds = within(scale * record->counts.cpu_seconds, 0, rank->seconds);
  if (isnan(record->counts.queued_seconds)) return;
  double rest = rank->seconds - usage->cpu_seconds;
  usage->queued_seconds = within(scale * record->counts.queued_seconds, 0, rest);
  usage->blocked_seconds = rest - usage->queued_seconds;
  usage->other_cpu_seconds = within(record->other_cpu_seconds, 0, MOST_CPUS * rank->seconds);
  usage->other_queued_seconds = within(record->other_queued_seconds, 0, MOST_CPUS * rank->seconds);
}

static double whole_bytes(double bytes) {
  return isnan(bytes) ? NAN : round(within(bytes, 0, MOST_BYTES));
}

static const cpu_mask *keep_mask(hash_table *masks, const cpu_mask *cpus) {
  return table_key(masks, table_intern(masks, cpus, sizeof *cpus), NULL);
}

static void add_process(void *sums, const visited_process *from) {
  rank_profile *rank = &from->facts->row;
  rank_usage *usage = &rank->usage;
  const usage_record *record = from->process->usage;
  *usage = (rank_usage){NAN, NAN, NAN, {NAN, NAN, NAN}, NAN, NAN, NAN, .busy_threads = 1};
  if (!record) return;
  measure_times(rank, record);
  usage->outside = divide_outside(rank, sampled_share_outside(from->process));
  usage->peak_memory = record->peak_memory > 0 ? whole_bytes(record->peak_memory) : NAN;
  usage->bytes_read = whole_bytes(record->counts.bytes_read);
  usage->bytes_written = whole_bytes(record->counts.bytes_written);
  usage->busy_threads = (int)lround(within(record->busy_threads, 1, MOST_CPUS));
  usage->cpus = keep_mask(((mask_tables *)sums)->items[from->worker], &record->cpus);
  usage->node_cpus = record->node_cpus <= MOST_CPUS ? (int)record->node_cpus : 0;
  usage->cpus_a_core = record->cpus_a_core ? record->cpus_a_core : 1;
  usage->launcher = record->launcher <= LAUNCHER_SLURM ? record->launcher : LAUNCHER_UNKNOWN;
  usage->memory_free = whole_bytes(record->memory_free);
  usage->memory_limit = whole_bytes(record->memory_limit);
}

static const char *list_cpus(profile *model, const cpu_mask *cpus) {
  rank_list list = {0};
  for (int cpu = 0; cpu < MOST_CPUS; cpu++) {
    if (cpus->words[cpu / 64] >> cpu % 64 & 1) rank_list_add(&list, cpu, cpu);
  }
  const char *text = list.count ? table_take_text(model->texts, rank_list_text(&list, 0)) : NULL;
  rank_list_free(&list);
  return text;
}

/* It is NAN unless every rank has its parts. */
static outside_parts job_shares(const profile *model) {
  outside_parts sum = {0};
  VECTOR_EACH (rank, model->ranks) {
    if (model->components.items[rank->component].server) continue;
    sum.computing += rank->usage.outside.computing;
    sum.queued += rank->usage.outside.queued;
    sum.blocked += rank->usage.outside.blocked;
  }
  double whole = model->load.seconds;
  return (outside_parts){ratio(sum.computing, whole), ratio(sum.queued, whole),
                         ratio(sum.blocked, whole)};
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)everyone;
  mask_tables *all = sums;
  VECTOR_EACH (rank, model->ranks) {
    rank_usage *usage = &rank->usage;
    if (usage->cpus) usage->cpu_list = list_cpus(model, usage->cpus);
    usage->cpus = usage->cpu_list ? keep_mask(model->texts, usage->cpus) : NULL;
  }
  model->outside_shares = job_shares(model);
  VECTOR_EACH (masks, *all) table_destroy(*masks);
  FREE_ALL((void *)all->items, all);
}

const collector usage_collector = {start_sums, add_process, finish_sums};
