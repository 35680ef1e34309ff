/* The part of a profile that comes from samples. Times are CPU time outside MPI, of all threads. */
#ifndef MPITAP_CLI_ANALYSE_SAMPLE_PROFILE_H
#define MPITAP_CLI_ANALYSE_SAMPLE_PROFILE_H

#include "cli/analyse/paths.h"
#include "cli/support/memory.h"

/* A routine or a line in one component, and perhaps in one region. */
typedef struct sample_row {
  const char *name;        /* of the routine; for code without names, of its module */
  const char *file;        /* or NULL */
  const char *module;      /* a path, or NULL */
  const code_place *place; /* of a line; else NULL */
  uint32_t component;
  uint32_t region; /* index into `regions`, or NO_ID */
  uint64_t samples;
  double seconds;
  double mean_seconds; /* over the component's ranks that were sampled */
  double max_seconds;
  int max_rank;
  double share; /* of the time of the component's routines */
  /* Of a routine, from stacks: the samples in the libraries that it called. */
  uint64_t library_samples;
  double library_seconds, mean_library_seconds;
} sample_row;

typedef VECTOR(sample_row) sample_rows; /* longest first */

typedef struct sampled_stack {
  uint32_t component;
  const char *const *routines; /* outermost first, with those that were inlined */
  size_t depth;
  uint64_t samples;
  double seconds;
} sampled_stack;

typedef struct sample_profile {
  int ranks, ranks_with_stacks; /* that were sampled */
  uint64_t samples;             /* in `routines` */
  double seconds;
  double missed_seconds; /* CPU time, in MPI or not, that no sample stands for */
  sample_rows routines, lines, region_routines, region_lines;
  VECTOR(sampled_stack) stacks;  /* longest first */
  struct hash_table *stack_keys; /* private: it holds the stacks' lists */
} sample_profile;

/* Fewer samples than this show a figure, but carry no verdict. */
enum { FEWEST_TELLING_SAMPLES = 20 };

#endif
