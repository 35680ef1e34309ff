/* Lays the steps of each component's ranks on one list of rows. */
#include "cli/analyse/collectors/collectors.h"
#include "cli/analyse/course_loads.h"
#include "cli/support/statistics.h"

typedef struct step_sums {
  pthread_mutex_t lock;
  char *unmet_region; /* that a rank was told to take as its step, but never entered */
} step_sums;

static void *start_sums(size_t workers) {
  (void)workers;
  step_sums *all = allocate(1, sizeof *all);
  pthread_mutex_init(&all->lock, NULL);
  return all;
}

static void add_process(void *sums, const visited_process *from) {
  step_sums *all = sums;
  rank_facts *facts = from->facts;
  const steps_record *record = from->process->steps;
  facts->step_pieces = rank_step_pieces(from->process, &facts->row);
  facts->step_stride = record && record->stride <= MOST_STEPS ? record->stride : 1;
  facts->step_is_open = record && record->open_clock;
  const char *region = record ? NULL : process_setting(from->process, "step");
  if (!region || !*region) return;
  pthread_mutex_lock(&all->lock);
  if (!all->unmet_region) all->unmet_region = copy_text(region);
  pthread_mutex_unlock(&all->lock);
}

/* Gives each component its rows, and returns the steps in a row of each. */
static uint64_t *list_rows(const census *everyone, profile *model) {
  uint64_t *strides = allocate(model->components.count, sizeof *strides);
  VECTOR_EACH (row, model->ranks) {
    const rank_facts *rank = census_find(everyone, row->rank);
    if (!rank->step_pieces.count) continue;
    uint64_t *steps = &model->components.items[row->component].course.steps;
    uint64_t last = rank->step_pieces.items[rank->step_pieces.count - 1].last_step;
    if (last > *steps) *steps = last;
    if (rank->step_stride > strides[row->component]) strides[row->component] = rank->step_stride;
  }
  for (uint32_t i = 0; i < model->components.count; i++) {
    component_course *own = &model->components.items[i].course;
    if (!strides[i]) strides[i] = 1;
    while (own->steps / strides[i] > STEP_MARKS + 1) strides[i] *= 2;
    own->first_step_row = model->course.steps.count;
    for (uint64_t done = 0; done < own->steps; done += strides[i], own->step_rows++)
      *VECTOR_ADD(model->course.steps) =
          (step_profile){{NAN, done + 1, .most_loaded_rank = RANK_NONE},
                         i,
                         .count = own->steps - done < strides[i] ? own->steps - done : strides[i]};
  }
  return strides;
}

static void add_to_row(step_profile *row, int rank, double seconds, double mpi_seconds) {
  stretch_add_rank(&row->load, rank, seconds - mpi_seconds);
  if (seconds <= row->seconds) return;
  row->seconds = seconds;
  row->mpi_seconds = mpi_seconds;
}

/* Returns the rank's time outside MPI in its steps. */
static double add_rank(step_profile *rows, uint64_t stride, const rank_facts *rank) {
  const step_pieces *pieces = &rank->step_pieces;
  double seconds = 0, mpi_seconds = 0, outside = 0;
  VECTOR_EACH (piece, *pieces) {
    uint64_t index = (piece->last_step - 1) / stride;
    step_profile *row = &rows[index];
    bool is_last = piece == &pieces->items[pieces->count - 1];
    row->load.start = fmin(row->load.start, piece->start);
    row->is_open |= is_last && rank->step_is_open;
    if (!row->longest_step || piece->longest_seconds > row->longest_seconds) {
      row->longest_seconds = piece->longest_seconds;
      row->longest_step = piece->longest_step;
    }
    seconds += piece->seconds;
    mpi_seconds += piece->mpi_seconds;
    if (!is_last && (piece[1].last_step - 1) / stride == index) continue;
    add_to_row(row, rank->row.rank, seconds, mpi_seconds);
    outside += seconds - mpi_seconds;
    seconds = mpi_seconds = 0;
  }
  return outside;
}

/* Steps show better than intervals who has the work, as the ranks take each of them together. */
static void finish_component(profile *model, component_profile *component, double most_outside) {
  enum { LEAST_ROWS = 4 };
  component_course *own = &component->course;
  step_profile *rows = &model->course.steps.items[own->first_step_row];
  double means[STEP_MARKS + 2], seconds = 0, ideal_seconds = 0;
  for (size_t i = 0; i < own->step_rows; i++) {
    rows[i].load_balance = stretch_balance(&rows[i].load);
    means[i] = rows[i].seconds / (double)rows[i].count;
    seconds += rows[i].seconds;
    ideal_seconds += rows[i].load.most_outside_seconds;
  }
  own->usual_step_seconds = quantile(means, own->step_rows, 0.5);
  if (!component->server) ideal_run_at_least(model, ideal_seconds);
  if (own->step_rows < LEAST_ROWS || seconds < component->load.longest_seconds / 2) return;
  own->most_outside_seconds = most_outside;
  own->stretches.count = 0;
  for (size_t i = 0; i < own->step_rows; i++) *VECTOR_ADD(own->stretches) = rows[i].load;
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  step_sums *all = sums;
  uint64_t *strides = list_rows(everyone, model);
  double *most_outside = allocate(model->components.count, sizeof *most_outside);
  VECTOR_EACH (row, model->ranks) {
    const component_course *own = &model->components.items[row->component].course;
    if (!own->steps) continue;
    double outside = add_rank(&model->course.steps.items[own->first_step_row],
                              strides[row->component], census_find(everyone, row->rank));
    most_outside[row->component] = fmax(most_outside[row->component], outside);
  }
  for (size_t i = 0; i < model->components.count; i++) {
    component_profile *component = &model->components.items[i];
    if (component->course.steps) finish_component(model, component, most_outside[i]);
  }
  course_divide(model);
  if (all->unmet_region && !model->course.steps.count)
    profile_warn(model,
                 "there are no steps: --step names '%s', but the thread that started MPI entered "
                 "no timer or MPI_Pcontrol region of that name",
                 all->unmet_region);
  VECTOR_EACH (rank, *everyone) free(rank->step_pieces.items);
  FREE_ALL(strides, most_outside, all->unmet_region, all);
}

const collector time_steps_collector = {start_sums, add_process, finish_sums};
