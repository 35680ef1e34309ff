/* What the worker passes to a timed loop. The Fortran loops declare the same struct. */
#ifndef MPITAP_BENCHMARK_LOOP_H
#define MPITAP_BENCHMARK_LOOP_H

typedef struct batch {
  void *buffer;
  int passes, bytes, rank;
} batch;

typedef void loop(const batch *order);

#endif
