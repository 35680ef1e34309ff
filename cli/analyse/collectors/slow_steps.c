/* Joins what the ranks of a component kept of their longest steps. */
#include <string.h>

#include "cli/analyse/collectors/collectors.h"

/* A step is listed if it takes this many times as long as the usual one. */
static const double least_factor = 3;

typedef struct step_key {
  uint64_t component_key, step;
} step_key;

typedef struct slow_sums {
  pthread_mutex_t lock;
  hash_table *steps; /* step_key -> slow_step */
  hash_table *texts;
} slow_sums;

static void *start_sums(size_t workers) {
  (void)workers;
  slow_sums *all = allocate(1, sizeof *all);
  *all = (slow_sums){PTHREAD_MUTEX_INITIALIZER, table_create(sizeof(slow_step)), table_create(0)};
  return all;
}

/* The routine that has most of the samples, or NULL. */
static const char *sampled_routine(const process_view *process, const slow_step_mark *mark) {
  const char *names[STEP_SAMPLES];
  for (size_t i = 0; i < STEP_SAMPLES; i++) {
    code_frame frame = process_frame(process, mark->samples[i]);
    names[i] =
        frame ? symbols_resolve(process->node->run->symbols, frame, FRAME_SAMPLED)->routine : NULL;
    size_t count = 0;
    for (size_t j = 0; names[i] && j <= i; j++) count += names[j] && !strcmp(names[j], names[i]);
    if (count > STEP_SAMPLES / 2) return names[i];
  }
  return NULL;
}

static void name_causes(slow_step *step, const process_view *process, const slow_step_mark *mark,
                        hash_table *texts) {
  step->routine = sampled_routine(process, mark);
  const thread_view *thread = process_thread(process, process->record.main_thread);
  if (!thread) return;
  const region_record *region = thread_region(thread, mark->region);
  const char *name = region ? process_name_text(process, region->name) : NULL;
  if (name && mark->region_ticks >= (mark->ticks - mark->mpi_ticks) / 2)
    step->region = table_text(texts, name);
  const site_record *site = thread_site(thread, mark->site);
  if (!site || !(mark->site_ticks >= mark->mpi_ticks / 2)) return;
  step->function = table_text(texts, process_function(process, site->function)->name);
  step->place = site_place(process, site);
}

static void add_mark(slow_sums *all, const visited_process *from, const slow_step_mark *mark) {
  const process_view *process = from->process;
  double seconds = within(mark->ticks * process->seconds_per_tick, 0, MOST_SECONDS);
  double outside = within(seconds - mark->mpi_ticks * process->seconds_per_tick, 0, seconds);
  double queued = within(mark->queued_seconds, 0, seconds);
  slow_step *step =
      table_at(all->steps, &(step_key){from->facts->component_key, mark->number}, sizeof(step_key));
  bool is_first = !step->step;
  step->seconds = fmax(step->seconds, seconds);
  step->most_queued_seconds = fmax(step->most_queued_seconds, queued);
  keep_extreme(is_first, 1, &step->outside_seconds, &step->rank, outside, process->rank);
  if (step->rank != process->rank) return;
  *step = (slow_step){.step = mark->number,
                      .start = step_start(process, mark->began),
                      .seconds = step->seconds,
                      .most_queued_seconds = step->most_queued_seconds,
                      .rank = process->rank,
                      .outside_seconds = outside,
                      .cpu_seconds = within(mark->cpu_seconds, 0, seconds),
                      .queued_seconds = queued,
                      .bytes_read = within(mark->bytes_read, 0, MOST_BYTES),
                      .bytes_written = within(mark->bytes_written, 0, MOST_BYTES)};
  name_causes(step, process, mark, all->texts);
}

static void add_process(void *sums, const visited_process *from) {
  slow_sums *all = sums;
  const steps_record *record = from->process->steps;
  if (!record) return;
  pthread_mutex_lock(&all->lock);
  for (size_t i = 0; i < SLOW_STEPS; i++) {
    if (record->slowest[i].number) add_mark(all, from, &record->slowest[i]);
  }
  pthread_mutex_unlock(&all->lock);
}

static int longest_first(const void *left, const void *right) {
  const slow_step *a = left, *b = right;
  if (a->seconds != b->seconds) return COMPARE(b->seconds, a->seconds);
  return a->step != b->step ? COMPARE(a->step, b->step) : COMPARE(a->rank, b->rank);
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)everyone;
  slow_sums *all = sums;
  for (uint32_t i = 0; i < table_count(all->steps); i++) {
    slow_step step = *(const slow_step *)table_value(all->steps, i);
    const step_key *key = table_key(all->steps, i, NULL);
    step.component = model->component_map->component_of[key->component_key];
    const component_course *own = &model->components.items[step.component].course;
    if (!own->steps || step.seconds < least_factor * own->usual_step_seconds) continue;
    if (step.region) step.region = table_text(model->texts, step.region);
    if (step.function) step.function = table_text(model->texts, step.function);
    *VECTOR_ADD(model->course.slow_steps) = step;
  }
  VECTOR_SORT(model->course.slow_steps, longest_first);
  table_destroy(all->steps);
  table_destroy(all->texts);
  free(all);
}

const collector slow_steps_collector = {start_sums, add_process, finish_sums};
