/* Lays the marks of all ranks on one row of intervals. */
#include "cli/analyse/collectors/collectors.h"
#include "cli/analyse/course_loads.h"

static void *start_sums(size_t workers) {
  (void)workers;
  return NULL;
}

static void add_process(void *sums, const visited_process *from) {
  (void)sums;
  rank_facts *facts = from->facts;
  const process_view *process = from->process;
  facts->points = rank_points(process, &facts->row, facts->wall_seconds);
  if (!facts->points.count) return;
  facts->row.memory = find_memory_trend(&facts->points);
  facts->interval_stride = process->intervals->stride;
  facts->opened_ns = process_wall_ns(process, process->record.window_opened_at);
}

typedef struct time_axis {
  double length, end; /* of an interval, and of the last */
  size_t count;
  double *opened_ns; /* by node: the earliest opening of a window there */
} time_axis;

/* The ranks of a node share a clock. Nodes need not, so they are taken to leave MPI_Init together.
 */
static double offset_of(const time_axis *axis, const rank_facts *rank) {
  return 1e-9 * ((double)rank->opened_ns - axis->opened_ns[rank->row.node]);
}

static time_axis find_axis(const census *everyone, const profile *model) {
  size_t nodes = model->source->node_names.count;
  time_axis axis = {1e-9 * INTERVAL_NS, .opened_ns = allocate(nodes, sizeof(double))};
  for (size_t node = 0; node < nodes; node++) axis.opened_ns[node] = NAN;
  VECTOR_EACH (rank, *everyone) {
    double *opened = &axis.opened_ns[rank->row.node];
    if (rank->points.count) *opened = fmin(*opened, (double)rank->opened_ns);
  }
  VECTOR_EACH (rank, *everyone) {
    if (!rank->points.count) continue;
    axis.length = fmax(axis.length, 1e-9 * INTERVAL_NS * rank->interval_stride);
    axis.end = fmax(axis.end, offset_of(&axis, rank) + rank->wall_seconds);
  }
  while (axis.end / axis.length > INTERVAL_MARKS + 1) axis.length *= 2;
  /* A sliver at the end joins the interval before it. */
  if (axis.end > 0) axis.count = (size_t)fmax(1, round(axis.end / axis.length));
  return axis;
}

static void add_rank(const time_axis *axis, const rank_facts *rank, profile *model) {
  component_course *own = &model->components.items[rank->row.component].course;
  double offset = offset_of(axis, rank);
  size_t place = 0;
  course_point from = *rank->points.items;
  for (size_t i = 0; i < axis->count; i++) {
    interval_profile *row = &model->course.intervals.items[i];
    double end = i + 1 < axis->count ? row->load.start + row->seconds - offset : INFINITY;
    course_point to = point_at(&rank->points, end, &place);
    double seconds = fmaxf(0, to.seconds - from.seconds);
    double outside = within(to.outside_seconds - from.outside_seconds, 0, seconds);
    row->memory += to.memory;
    row->bytes_read += to.bytes_read - from.bytes_read;
    row->bytes_written += to.bytes_written - from.bytes_written;
    stretch_add_rank(&own->stretches.items[i], rank->row.rank, outside);
    if (!rank->server) {
      stretch_add_rank(&row->load, rank->row.rank, outside);
      row->rank_seconds += seconds;
      row->queued_share =
          fmax(row->queued_share, (to.queued_seconds - from.queued_seconds) / row->seconds);
    }
    from = to;
  }
  own->most_outside_seconds = fmax(own->most_outside_seconds, rank->row.outside_seconds);
}

static void list_intervals(const time_axis *axis, profile *model) {
  for (size_t i = 0; i < axis->count; i++) {
    stretch_load load = {(double)i * axis->length, .most_loaded_rank = RANK_NONE};
    *VECTOR_ADD(model->course.intervals) = (interval_profile){
        load, .seconds = i + 1 < axis->count ? axis->length : axis->end - load.start};
    VECTOR_EACH (component, model->components) *VECTOR_ADD(component->course.stretches) = load;
  }
}

static void finish_sums(void *sums, const census *everyone, profile *model) {
  (void)sums;
  time_axis axis = find_axis(everyone, model);
  list_intervals(&axis, model);
  VECTOR_EACH (row, model->ranks) {
    const rank_facts *rank = census_find(everyone, row->rank);
    if (rank->points.count) add_rank(&axis, rank, model);
  }
  double ideal_seconds = 0;
  VECTOR_EACH (row, model->course.intervals) {
    row->mpi_share = 1 - ratio(row->load.outside_seconds, row->rank_seconds);
    row->load_balance = stretch_balance(&row->load);
    ideal_seconds += row->load.most_outside_seconds;
  }
  model->ideal = (communication_factors){NAN, NAN, .transfer = NAN};
  if (axis.count) ideal_run_at_least(model, ideal_seconds);
  VECTOR_EACH (rank, *everyone) free(rank->points.items);
  free(axis.opened_ns);
}

const collector intervals_collector = {start_sums, add_process, finish_sums};
