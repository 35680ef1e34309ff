/* Reduces a run of any size to what a picture can hold. A bin keeps its extremes beside its mean or
 * its sum, so that one odd rank among thousands still shows. */
#ifndef MPITAP_CLI_ANALYSE_BINS_H
#define MPITAP_CLI_ANALYSE_BINS_H

#include "cli/analyse/profile.h"

/* Neighbouring ranks of one component. Bins come by component, and then by rank. */
typedef struct rank_bin {
  int first, last, count; /* a component's ranks need not be all of first..last */
  const char *component;  /* its name, or a phrase in brackets if there is no single one */
} rank_bin;

typedef struct time_bin {
  rank_bin ranks;
  double outside, waiting, communicating; /* means */
  outside_parts parts;                    /* of `outside`; NAN unless every rank has them */
  const rank_profile *most, *least;       /* by time outside MPI */
} time_bin;

typedef VECTOR(time_bin) time_bins;

/* Makes at most `most_bins` bins, which must be at least 2. The caller frees the items. */
time_bins bin_rank_times(const profile *model, size_t most_bins);

/* Bytes or messages from one bin to another, and the pair of ranks that has most of them. */
typedef struct traffic {
  uint64_t total, most;
  int from, to;
} traffic;

typedef struct traffic_cell {
  traffic bytes, messages;
} traffic_cell;

typedef struct traffic_map {
  VECTOR(rank_bin) bins; /* also of the peers that the profile leaves out */
  traffic_cell *cells;   /* [sender's bin * bins.count + receiver's bin] */
} traffic_map;

traffic_map bin_traffic(const profile *model, size_t most_bins);
void traffic_map_free(traffic_map *map);

typedef struct size_bin {
  uint64_t calls;
  double seconds;
} size_bin;

enum { SIZE_BINS = 65 }; /* for at most 0, 1, 2, 4, ... bytes */

/* Adds the sizes of one function, or with NULL of all, to `bins`. */
void bin_sizes(const profile *model, const char *function, size_bin bins[SIZE_BINS]);

#endif
