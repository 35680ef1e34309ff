/* A whole trace as a grid of ranks by time, which is small enough to draw. */
#ifndef MPITAP_CLI_TRACE_OVERVIEW_CELLS_H
#define MPITAP_CLI_TRACE_OVERVIEW_CELLS_H

#include <stddef.h>
#include <stdint.h>

/* Shares of the time that a row's ranks have in a column. The rest of it was not traced. */
typedef struct overview_cell {
  float computing;
  float waiting;        /* wait states, failed polls, and a blocking call that never returned */
  float communicating;  /* the rest of MPI */
  float most_computing; /* of any one of the ranks */
} overview_cell;

typedef struct overview_row {
  uint32_t component;
  int first_rank, last_rank;
  int ranks; /* the traced ones of that component between those two */
} overview_row;

/* The ranks' main threads over time. Rows go by component, then by rank. */
typedef struct trace_overview {
  double from, to; /* seconds, on the axis of `mpitap export --from --to` */
  size_t row_count, column_count;
  overview_row *rows;
  overview_cell *cells; /* row by row */
} trace_overview;

#endif
