/* An exported symbol, and where its calls go on to. */
#ifndef MPITAP_CORE_MPI_ENTRY_ENTRY_H
#define MPITAP_CORE_MPI_ENTRY_ENTRY_H

#include "core/mpi/abi/functions.h"
#include "core/mpi/abi/layer_tables.h"
#include "core/profile/thread_pool.h"

/* Its name is held in place so that it needs no relocation. */
typedef struct entry_point {
  void *next;                /* set at the first call */
  const void *caller_in_mpi; /* a place in MPI that calls it: see nesting.c */
  void *bypass;      /* the same as `next`, if its calls are only passed on, as under --skip */
  uint16_t function; /* index in function_table */
  uint16_t routine;  /* index in its layer's tables */
  uint8_t binding;
  char symbol[59];
} entry_point;

COLD void *entry_resolve(entry_point *entry, const layer_tables *layer);

INLINE void *entry_next(entry_point *entry, const layer_tables *layer) {
  void *next = ACQUIRE(entry->next);
  return likely(next) ? next : entry_resolve(entry, layer);
}

#endif
