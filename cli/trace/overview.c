#include "cli/trace/overview.h"

typedef struct cell_times {
  double doing[DOINGS];
  double most_computing;
} cell_times;

typedef struct rank_bins {
  cell_times *row;  /* NULL if it is left out */
  size_t column;    /* the one in which it last computed, */
  double computing; /* and for how long */
} rank_bins;

struct overview {
  trace_time from, to, width;
  size_t columns;
  VECTOR(overview_row) rows;
  cell_times *cells;
  rank_bins *ranks;
};

typedef struct shown_rank {
  uint32_t component;
  const trace_process *process;
  size_t row;
} shown_rank;

typedef VECTOR(shown_rank) shown_ranks;

static int by_component(const void *a, const void *b) {
  const shown_rank *left = a, *right = b;
  return left->component != right->component ? COMPARE(left->component, right->component)
                                             : COMPARE(left->process->rank, right->process->rank);
}

static void fill_rows(overview *bins, shown_ranks shown, size_t ranks_a_row) {
  bins->rows.count = 0;
  overview_row *row = NULL;
  VECTOR_EACH (rank, shown) {
    if (!row || row->component != rank->component || (size_t)row->ranks == ranks_a_row) {
      row = VECTOR_ADD(bins->rows);
      *row = (overview_row){.component = rank->component, .first_rank = rank->process->rank};
    }
    row->last_rank = rank->process->rank;
    row->ranks++;
    rank->row = bins->rows.count - 1;
  }
}

overview *overview_start(const timeline *line, const uint32_t *components, size_t most_rows,
                         size_t most_columns, size_t most_cells) {
  overview *bins = allocate(1, sizeof *bins);
  shown_ranks shown = {0};
  bins->from = INT64_MAX;
  VECTOR_EACH (process, line->processes) {
    if (components[process->id] == NO_ID) continue;
    *VECTOR_ADD(shown) = (shown_rank){components[process->id], process, 0};
    if (process_window_start(process) < bins->from) bins->from = process_window_start(process);
    if (process_window_end(process) > bins->to) bins->to = process_window_end(process);
  }
  if (bins->from > bins->to) bins->from = bins->to;

  VECTOR_SORT(shown, by_component);
  size_t ranks_a_row = (shown.count + most_rows - 1) / most_rows;
  fill_rows(bins, shown, ranks_a_row);
  while (bins->rows.count > most_rows && ranks_a_row < shown.count)
    fill_rows(bins, shown, ranks_a_row += 1 + ranks_a_row / 16);

  size_t columns = most_columns;
  if (most_cells && columns * bins->rows.count > most_cells)
    columns = most_cells > bins->rows.count ? most_cells / bins->rows.count : 1;
  bins->columns = columns;
  bins->width = (bins->to - bins->from) / (trace_time)columns + 1;
  bins->cells = allocate(bins->rows.count * columns, sizeof *bins->cells);
  bins->ranks = allocate(line->processes.count, sizeof *bins->ranks);
  VECTOR_EACH (rank, shown) bins->ranks[rank->process->id].row = &bins->cells[rank->row * columns];
  free(shown.items);
  return bins;
}

static void add_computing(rank_bins *rank, size_t column, double time) {
  rank->computing = time + (rank->column == column ? rank->computing : 0);
  rank->column = column;
  if (rank->computing > rank->row[column].most_computing)
    rank->row[column].most_computing = rank->computing;
}

void overview_add(overview *bins, const trace_process *process, doing what, trace_time from,
                  trace_time to, double share) {
  rank_bins *rank = &bins->ranks[process->id];
  from = (from > bins->from ? from : bins->from) - bins->from;
  to = (to < bins->to ? to : bins->to) - bins->from;
  if (!rank->row || from >= to) return;
  for (size_t column = (size_t)(from / bins->width); from < to; column++) {
    trace_time border = (trace_time)(column + 1) * bins->width;
    double time = share * (double)((to < border ? to : border) - from);
    rank->row[column].doing[what] += time;
    if (what == DOING_COMPUTING) add_computing(rank, column, time);
    from = border;
  }
}

trace_overview overview_end(overview *bins) {
  size_t count = bins->rows.count * bins->columns;
  trace_overview result = {
      time_seconds(bins->from), time_seconds(bins->from + bins->width * (trace_time)bins->columns),
      bins->rows.count,         bins->columns,
      bins->rows.items,         allocate(count, sizeof *result.cells)};
  for (size_t index = 0; index < count; index++) {
    const cell_times *times = &bins->cells[index];
    size_t row = index / bins->columns;
    float one = (float)bins->width, all = one * (float)result.rows[row].ranks;
    result.cells[index] = (overview_cell){
        (float)times->doing[DOING_COMPUTING] / all, (float)times->doing[DOING_WAITING] / all,
        (float)times->doing[DOING_COMMUNICATING] / all, (float)times->most_computing / one};
  }
  FREE_ALL(bins->cells, bins->ranks, bins);
  return result;
}
